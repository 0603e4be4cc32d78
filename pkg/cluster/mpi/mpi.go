//go:build mpi

package mpi

/*
#cgo pkg-config: ompi-c
#include <mpi.h>

// MPI's handles are macros, which cgo cannot name.
static void join(int *rank, int *size) {
	int provided;
	MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
	MPI_Comm_rank(MPI_COMM_WORLD, rank);
	MPI_Comm_size(MPI_COMM_WORLD, size);
}

static void sum(float *values, int n) {
	MPI_Allreduce(MPI_IN_PLACE, values, n, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
}

static void reduce(double *values, int n, _Bool max) {
	MPI_Allreduce(MPI_IN_PLACE, values, n, MPI_DOUBLE, max ? MPI_MAX : MPI_SUM, MPI_COMM_WORLD);
}

// Counts are of rows, so that they fit an int.
static void gather(float *matrix, int width, int *counts, int *starts, int rank, _Bool everywhere) {
	MPI_Datatype row;
	MPI_Type_contiguous(width, MPI_FLOAT, &row);
	MPI_Type_commit(&row);
	if (everywhere) {
		MPI_Allgatherv(MPI_IN_PLACE, 0, row, matrix, counts, starts, row, MPI_COMM_WORLD);
	} else {
		void *own = rank == 0 ? MPI_IN_PLACE : matrix;
		MPI_Gatherv(own, counts[rank], row, matrix, counts, starts, row, 0, MPI_COMM_WORLD);
	}
	MPI_Type_free(&row);
}
*/
import "C"

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"unsafe"

	"github.com/twomode-go/twomode/pkg/cluster"
)

// Run calls job with the team of all the processes that mpirun or srun started, or else
// with the team of one. A process can call it once. After an error it must exit with a
// failure, which is what ends the other ranks.
func Run(ctx context.Context, job func(cluster.Team) error) error {
	if os.Getenv("OMPI_COMM_WORLD_SIZE") == "" && os.Getenv("PMIX_RANK") == "" {
		if size := launched(); size > 1 {
			return fmt.Errorf("each of %d processes would do the whole job, as their launcher did not connect them: "+
				"use Open MPI's mpirun, or srun with PMIx", size)
		}
		return job(cluster.Alone)
	}
	w := &world{ctx: ctx, calls: make(chan func())}
	defer close(w.calls)
	go func() {
		runtime.LockOSThread()
		for call := range w.calls {
			call()
		}
	}()
	var rank, size C.int
	w.do(func() { C.join(&rank, &size) })
	if ctx.Err() != nil {
		return ctx.Err()
	}
	w.rank, w.size = int(rank), int(size)
	if err := job(w); err != nil {
		return err
	}
	w.do(func() { C.MPI_Finalize() })
	return ctx.Err()
}

// A world makes its calls on one thread, as MPI asks. MPI's own errors end the job.
type world struct {
	ctx        context.Context
	calls      chan func()
	rank, size int
}

// do gives up waiting once the context is done, since the rank that it waits for may be dead.
func (w *world) do(call func()) {
	if w.ctx.Err() != nil {
		return
	}
	done := make(chan struct{})
	w.calls <- func() {
		call()
		close(done)
	}
	select {
	case <-done:
	case <-w.ctx.Done():
	}
}

func (w *world) Rank() int { return w.rank }
func (w *world) Size() int { return w.size }

// maxReduced is the most values in one Allreduce. It keeps MPI's own buffer within 8 MiB.
const maxReduced = 1 << 20

func (w *world) Sum(values []float32) {
	w.do(func() {
		for some := range slices.Chunk(values, maxReduced) {
			C.sum((*C.float)(&some[0]), C.int(len(some)))
		}
	})
}

func (w *world) Reduce(op cluster.Op, values []float64) {
	w.do(func() {
		for some := range slices.Chunk(values, maxReduced) {
			C.reduce((*C.double)(&some[0]), C.int(len(some)), op == cluster.Max)
		}
	})
}

func (w *world) Share(matrix []float32, width int, starts []int) {
	w.gather(matrix, width, starts, true)
}

func (w *world) Collect(matrix []float32, width int, starts []int) {
	w.gather(matrix, width, starts, false)
}

func (w *world) gather(matrix []float32, width int, starts []int, everywhere bool) {
	counts, firsts := make([]C.int, w.size), make([]C.int, w.size)
	for rank := range w.size {
		counts[rank], firsts[rank] = C.int(starts[rank+1]-starts[rank]), C.int(starts[rank])
	}
	data := (*C.float)(unsafe.SliceData(matrix))
	w.do(func() { C.gather(data, C.int(width), &counts[0], &firsts[0], C.int(w.rank), C._Bool(everywhere)) })
}
