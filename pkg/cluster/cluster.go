// Package cluster is what a solver needs in order to run as several processes.
//
// A [Team] is a few collective operations. Package mpi makes one from the processes
// that mpirun started, and [Alone] is the team of one. Give a Team to gebe.Options
// and to graphio.ReadShare, and run the same program on every rank.
package cluster

import "errors"

// A Team is processes that make the same calls in the same order, and get the same
// bits back. A failure ends them all, so no call returns an error. Once the context
// that the team was made with is done, calls return at once and their results mean nothing.
//
// Share and Collect move the rows of a matrix of the given width, of which rank r
// has those from starts[r] up to starts[r+1].
type Team interface {
	// Rank numbers this process, from 0 up to Size.
	Rank() int
	Size() int
	// Sum replaces each value by its sum over all ranks.
	Sum(values []float32)
	// Reduce replaces each value by its sum or its maximum over all ranks.
	Reduce(op Op, values []float64)
	// Share fills in the other ranks' rows of a matrix, on every rank.
	Share(matrix []float32, width int, starts []int)
	// Collect is Share for rank 0 alone. The others pass only their own rows.
	Collect(matrix []float32, width int, starts []int)
}

// An Op is a way to reduce values.
type Op int

// The operations.
const (
	Sum Op = iota
	Max
)

// Alone is the team of one process.
var Alone Team = alone{}

type alone struct{}

func (alone) Rank() int                     { return 0 }
func (alone) Size() int                     { return 1 }
func (alone) Sum([]float32)                 {}
func (alone) Reduce(Op, []float64)          {}
func (alone) Share([]float32, int, []int)   {}
func (alone) Collect([]float32, int, []int) {}

// ErrOtherRank is the error of a rank that stops because another has one to report.
var ErrOtherRank = errors.New("another rank failed")

// AllWell reports whether every rank passes a nil error.
func AllWell(team Team, err error) bool {
	failures := []float64{0}
	if err != nil {
		failures[0] = 1
	}
	team.Reduce(Max, failures)
	return err == nil && failures[0] == 0
}
