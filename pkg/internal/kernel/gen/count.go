package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	groups["count"] = func(s isa) {
		lanes := s.table("lanes"+s.name, s.lanes, func(i int) Constant { return U32(i) })
		s.declareTables()
		if s.lanes <= 8 { // they have no vectors, so AVX-512 shares those of AVX2
			s.fetches()
		}
		s.tails(lanes)
		s.harvest(lanes)
		s.bitSums("countBits", false)
		s.bitSums("weighBits", true)
	}
}

// packingOrder lists the bits that are set, a byte each.
func packingOrder(marks int) (order uint64) {
	for bit := 7; bit >= 0; bit-- {
		if marks>>bit&1 == 1 {
			order = order<<8 | uint64(bit)
		}
	}
	return order
}

// tails reads each row from its end. As the columns rise, a vector whose first column passes is copied whole.
// Only the last vector of a row is compared and packed.
func (s isa) tails(lanes Mem) {
	s.function("tails", "(dst []int32, ends []int, offsets []int64, columns, rows []int32, floor int32)")
	offsets, columns, rows := s.base("offsets"), s.base("columns"), s.base("rows")
	floor, dst := s.integer(), s.base("dst")
	s.gp.loadInt32(onStack(s.param("floor")), floor)
	floors, pack, numbers := s.spread(floor), s.newPacker(), s.vector()
	s.move(lanes, numbers)
	i, n := s.counter(), s.counter()
	s.loop("rows", i, s.length("rows"), 1, func() {
		row, first, start, v := s.integer(), s.integer(), s.integer(), s.vector()
		s.gp.loadInt32(element(rows, i), row)
		s.gp.move(Mem{Base: offsets, Index: row, Scale: 8}, first)
		s.gp.move(Mem{Base: offsets, Index: row, Scale: 8, Disp: 8}, start)
		s.jumpIf(always, "next")
		s.label("copy")
		whole := s.vector()
		s.move(element(columns, start), whole)
		s.move(whole, element(dst, n))
		s.gp.add(U8(s.lanes), n)
		s.label("next")
		s.gp.sub(U8(s.lanes), start)
		s.gp.compare(start, first)
		s.jumpIf(less, "last")
		least := s.integer()
		s.gp.loadInt32(element(columns, start), least)
		s.gp.compare(least, floor)
		s.jumpIf(greater, "copy")

		s.label("last")
		count := s.integer()
		s.gp.address(Mem{Base: start, Disp: s.lanes}, count)
		s.gp.compare(start, first)
		s.moveIf(less, first, start)
		s.gp.sub(start, count)
		inside := s.above(s.spread(count), numbers)
		s.loadFirst(element(columns, start), count, inside, v)
		passed := s.above(v, floors)
		s.intersect(inside, passed)
		s.gp.add(pack(passed, []reg.VecVirtual{v}, element(dst, n)), n)
		s.gp.move(n, Mem{Base: s.base("ends"), Index: i, Scale: 8})
	})
	s.finish()
}

func (s isa) fetches() {
	each := func(list string, fetch func(item reg.Register)) {
		items, i, item := s.base(list), s.counter(), s.integer()
		s.loop("items", i, s.length(list), 1, func() {
			s.gp.loadInt32(element(items, i), item)
			fetch(item)
		})
		s.ret()
	}
	s.function("fetch", "(values, places []int32)")
	values := s.base("values")
	each("places", func(place reg.Register) { s.prefetch(1, element(values, place)) })

	s.function("fetchRows", "(offsets []int64, columns, rows []int32)")
	offsets, columns := s.base("offsets"), s.base("columns")
	each("rows", func(row reg.Register) {
		for end := range 2 {
			at := s.integer()
			s.gp.move(Mem{Base: offsets, Index: row, Scale: 8, Disp: 8 * end}, at)
			s.prefetch(1, element(columns, at).Offset(-4*end))
		}
	})
}

func (s isa) harvest(lanes Mem) {
	s.function("harvest", "(places, values, counts []int32, first, least int32) int")
	places, values, counts := s.base("places"), s.base("values"), s.base("counts")
	bar := s.int32Argument("least")
	s.gp.decrement(bar)
	tooFew, here := s.spread(bar), s.spread(s.int32Argument("first"))
	step := s.repeated(uint32(s.lanes))
	s.addInt(lanes, here, here)
	pack, zeros, i, n := s.newPacker(), s.vector(), s.counter(), s.counter()
	s.zero(zeros)
	s.loop("panels", i, s.length("counts"), panel, func() {
		vectors := s.vectors(panel / s.lanes)
		for j, v := range vectors {
			s.move(element(counts, i).Offset(j*s.bytes()), v)
		}
		for j := range vectors {
			s.move(zeros, element(counts, i).Offset(j*s.bytes()))
		}
		for _, v := range vectors {
			s.gp.add(pack(s.above(v, tooFew), []reg.VecVirtual{here, v}, element(places, n), element(values, n)), n)
			s.addInt(step, here, here)
		}
	})
	s.storeResult(n)
	s.finish()
}
