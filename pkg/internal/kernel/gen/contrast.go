package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { groups["contrast"] = isa.contrast }

func (s isa) contrast() {
	s.function("contrast", `(in, out []float32, cols int, inputs [12]int32, count int,
		targets [6]int32, rates [8]float32, keep float32)`)
	// Each input has a record on the stack: eight scores, later gradients, and its row's address.
	const record, rowAt = 40, 32
	first, end, at := s.integer(), s.argument("count"), s.integer()
	s.gp.address(s.file.AllocLocal(12*record), first)
	s.gp.mulConstant(U8(record), end, end)
	s.gp.add(first, end)
	eachInput := func(name string, body func(scores, row Mem)) {
		s.gp.move(first, at)
		s.label(name)
		body(Mem{Base: at}, Mem{Base: at, Disp: rowAt})
		s.gp.add(U8(record), at)
		s.gp.compare(at, end)
		s.jumpIf(below, name)
	}
	rowBytes, targets := s.stride("cols"), make([]reg.Register, 6)
	locate := func(table string, row Mem) reg.Register {
		r := s.integer()
		s.gp.loadInt32(row, r)
		s.gp.mul(rowBytes, r)
		s.gp.add(onStack(s.param(table).Base()), r)
		return r
	}
	for j := range targets {
		targets[j] = locate("out", onStack(s.param("targets").Index(j)))
	}
	column := s.integer()
	eachColumn := func(name string, body func()) {
		s.gp.clear(column)
		s.label(name)
		body()
		s.gp.add(U8(s.bytes()), column)
		s.gp.compare(column, rowBytes)
		s.jumpIf(below, name)
	}
	in := func(row reg.Register) Mem { return Mem{Base: row, Index: column, Scale: 1} }

	input := s.integer()
	s.gp.address(onStack(s.param("inputs").Index(0)), input)
	eachInput("score", func(scores, saved Mem) {
		row, sums, x := locate("in", Mem{Base: input}), s.vectors(len(targets)), s.vector()
		s.gp.move(row, saved)
		s.gp.add(U8(4), input)
		s.zero(sums...)
		eachColumn("dots", func() {
			s.move(in(row), x)
			for j, sum := range sums {
				s.mulAdd(in(targets[j]), x, sum)
			}
		})
		for j, part := range s.sumSix(sums) {
			s.move(part, scores.Offset(j*s.bytes()))
		}
	})

	narrow := s.atMostEight()
	sigmoid := narrow.exponential(true)
	rates := Mem{Base: s.integer()}
	s.gp.address(onStack(s.param("rates").Index(0)), rates.Base)
	eachInput("gradient", func(scores, _ Mem) {
		for part := 0; part < rowAt; part += narrow.bytes() {
			x, g, seen := narrow.vector(), narrow.vector(), narrow.vector()
			s.move(scores.Offset(part), x)
			sigmoid(g, x)
			if part == 0 {
				s.moveOne(rates, seen.AsX()) // clears the other lanes
			} else {
				s.zero(seen)
			}
			s.mulSub(rates.Offset(part), g, seen)
			s.move(seen, scores.Offset(part))
		}
	})

	keep := onStack(s.param("keep"))
	eachColumn("update", func() {
		old, gains := s.vectors(len(targets)), s.vectors(len(targets))
		for j, target := range targets {
			s.move(in(target), old[j])
		}
		s.zero(gains...)
		x, sum, g := s.vector(), s.vector(), s.vector()
		eachInput("inputs", func(gradients, saved Mem) {
			row := s.integer()
			s.gp.move(saved, row)
			s.move(in(row), x)
			s.broadcast(keep, sum)
			s.mul(x, sum, sum)
			for j := range targets {
				s.broadcast(gradients.Offset(4*j), g)
				s.mulAdd(g, old[j], sum)
				s.mulAdd(g, x, gains[j])
			}
			s.move(sum, in(row))
		})
		s.broadcast(keep, g)
		for j, target := range targets {
			s.mulAdd(in(target), g, gains[j])
			s.move(gains[j], in(target))
		}
	})
	s.finish()
}
