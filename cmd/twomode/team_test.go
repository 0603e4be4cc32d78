//go:build mpi && linux

package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/graphio"
)

func init() {
	if folder := os.Getenv("TWOMODE_TEST_RANKS"); folder != "" {
		asProgram = func() { runAsRank(folder) }
	}
}

// runAsRank is twomode itself, and leaves a rank's process number and its peak memory in a folder.
func runAsRank(folder string) {
	record := filepath.Join(folder, os.Getenv("OMPI_COMM_WORLD_RANK"))
	_ = os.WriteFile(record+".pid", []byte(strconv.Itoa(os.Getpid())), 0o600)
	status := runProcess(os.Stderr)
	state, _ := os.ReadFile("/proc/self/status")
	_ = os.WriteFile(record+".peak", regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(state)[1], 0o600)
	os.Exit(status)
}

type job struct {
	*exec.Cmd
	records string
	stderr  strings.Builder
}

// startRanks starts twomode embed under mpirun, on this machine and on loopback alone.
func startRanks(t *testing.T, ranks int, args ...string) *job {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	flags := strings.Fields(`--allow-run-as-root --oversubscribe --bind-to none --mca mpi_yield_when_idle 1
		--mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo --host localhost`)
	j := &job{records: t.TempDir()}
	j.Cmd = exec.CommandContext(ctx, "mpirun", slices.Concat(flags, []string{"-n", strconv.Itoa(ranks), os.Args[0], "embed"}, args)...)
	j.Env, j.Stderr = append(os.Environ(), "TWOMODE_TEST_RANKS="+j.records, "GOMAXPROCS=1"), &j.stderr
	j.Env = append(j.Env, programVariable+"=1")
	j.Cancel = func() error { t.Error("the job hangs"); return j.Process.Signal(syscall.SIGTERM) }
	if err := j.Start(); err != nil {
		t.Fatal(err)
	}
	return j
}

func runRanks(t *testing.T, ranks int, args ...string) *job {
	t.Helper()
	j := startRanks(t, ranks, args...)
	if err := j.Wait(); err != nil {
		t.Fatalf("%d ranks: %v: %s", ranks, err, &j.stderr)
	}
	return j
}

func (j *job) record(rank int, kind string) int {
	text, _ := os.ReadFile(filepath.Join(j.records, fmt.Sprint(rank, ".", kind)))
	number, _ := strconv.Atoi(string(text))
	return number
}

// fails waits for the job, which must fail with a message and leave nothing in the folder.
func (j *job) fails(t *testing.T, message, folder string) {
	t.Helper()
	if err := j.Wait(); err == nil || !strings.Contains(j.stderr.String(), message) {
		t.Errorf("got %v and %q, want a failure that says %q", err, &j.stderr, message)
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("the job left %v", left)
	}
}

func generated(t *testing.T, tops, bottoms int, name string) string {
	t.Helper()
	path, text := filepath.Join(t.TempDir(), name), filepath.Join(t.TempDir(), "edges.tsv")
	succeed(t, "generate", "--top", strconv.Itoa(tops), "--bottom", strconv.Itoa(bottoms),
		"--gamma-top", "2.5", "--gamma-bottom", "2.5", "--mean-degree", "8", "--beta", "1.5", "--seed", "1", "-o", text)
	succeed(t, "convert", text, "-o", path)
	return path
}

func TestRanksMatchOneProcess(t *testing.T) {
	for file, sizes := range map[string][]int{generated(t, 3000, 1500, "tall.bigraph"): {1, 2, 4}, generated(t, 1500, 3000, "wide.tsv"): {2, 4}} {
		output := filepath.Join(t.TempDir(), "model.npz")
		load := func() (*embedding.Model, *embedding.Embedding) {
			model, err := embedding.Load(output)
			if left, _ := os.ReadDir(filepath.Dir(output)); err != nil || len(left) != 1 || os.Remove(output) != nil {
				t.Fatal(err, left)
			}
			vectors, _ := model.Vectors()
			return model, vectors
		}
		succeed(t, "embed", file, "--dim", "24", "-o", output)
		wantModel, want := load()
		for _, ranks := range sizes {
			runRanks(t, ranks, file, "--dim", "24", "-o", output)
			model, got := load()
			var miss, whole float64
			for _, edge := range wantModel.Graph.Edges() {
				score := float64(wantModel.Scorer.Score(edge.Top, edge.Bottom))
				miss, whole = math.Hypot(miss, float64(model.Scorer.Score(edge.Top, edge.Bottom))-score), math.Hypot(whole, score)
			}
			near := func(a, b float64) bool { return math.Abs(a/b-1) < 1e-4 }
			if !slices.EqualFunc(got.SingularValues, want.SingularValues, near) || !(miss < 1e-3*whole) ||
				!slices.Equal(model.Graph.Rows().Neighbors, wantModel.Graph.Rows().Neighbors) {
				t.Errorf("%s on %d ranks: scores are off by %v of %v, and values are %v for %v", file, ranks, miss, whole, got.SingularValues, want.SingularValues)
			}
		}
	}
}

// dense writes a graph whose edges outweigh all else, and returns its path and their KiB.
func dense(t *testing.T, tops int) (path string, size int) {
	t.Helper()
	const bottoms = 2000
	rows := bigraph.Rows{Offsets: []int64{0}}
	for top := range tops {
		for bottom := range bottoms {
			rows.Neighbors, rows.Weights = append(rows.Neighbors, int32(bottom)), append(rows.Weights, float32(1+top*bottom%7))
		}
		rows.Offsets = append(rows.Offsets, int64(len(rows.Neighbors)))
	}
	g, _ := bigraph.FromRows(bigraph.Numbered("t", tops), bigraph.Numbered("b", bottoms), rows)
	path = filepath.Join(t.TempDir(), "dense.bigraph")
	if err := graphio.Save(path, func(w io.Writer, format graphio.Format) error { return graphio.WriteGraph(t.Context(), w, format, g) }); err != nil {
		t.Fatal(err)
	}
	return path, 8 * g.NumEdges() >> 10
}

func TestRankHoldsOnlyItsShare(t *testing.T) {
	output := filepath.Join(t.TempDir(), "model.npz")
	small, _ := dense(t, 8)
	large, size := dense(t, 16_000)
	idle := runRanks(t, 2, small, "--dim", "2", "-o", output).record(0, "peak")
	for _, ranks := range []int{2, 4} {
		j := runRanks(t, ranks, large, "--dim", "2", "-o", output)
		for rank := range ranks {
			share := float64(j.record(rank, "peak")-idle) / float64(size)
			if t.Logf("rank %d of %d peaks at %.2f of the graph", rank, ranks, share); math.Abs(share-1/float64(ranks)) > 0.15 {
				t.Fail()
			}
		}
	}
}

func TestKilledRankEndsTheJob(t *testing.T) {
	file := generated(t, 60_000, 60_000, "slow.tsv")
	for victim := range 2 {
		folder := t.TempDir()
		j := startRanks(t, 2, file, "--dim", "1000", "-o", filepath.Join(folder, "model.npz"))
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			if converted, _ := filepath.Glob(filepath.Join(folder, "*.bigraph")); converted != nil {
				break
			}
		}
		time.Sleep(300 * time.Millisecond) // into the solver
		if pid := j.record(victim, "pid"); pid == 0 || syscall.Kill(pid, syscall.SIGKILL) != nil {
			t.Errorf("rank %d is not running", victim)
		}
		j.fails(t, "signal 9", folder)
	}
}

func TestFailingRankEndsTheJob(t *testing.T) {
	folder := t.TempDir()
	output := filepath.Join(folder, "model.npz")
	damaged, size := dense(t, 2000)
	file, _ := os.OpenFile(damaged, os.O_WRONLY, 0)
	_, _ = file.WriteAt([]byte("flaw"), int64(size)<<10*95/100) // among the last rank's weights
	_ = file.Close()
	startRanks(t, 2, damaged, "-o", output).fails(t, "rank 1: "+damaged+": the file is damaged", folder)
	startRanks(t, 2, tempFile(t, "bad.tsv", "a\tx\t1\nb\ty\t-1\n"), "-o", output).fails(t, "line 2", folder)
	startRanks(t, 2, "dataset:languages", "--method", "gebe-uniform", "-o", output).fails(t, "use gebep", folder)
}
