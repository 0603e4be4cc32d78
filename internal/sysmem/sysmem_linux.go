package sysmem

import (
	"io/fs"
	"math"
	"os"
	"path"
	"runtime/metrics"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// kB is the unit of the sizes in /proc.
const kB = 1024

// FreePages is what the machine and the process's control groups have left.
func FreePages() float64 {
	root := os.DirFS("/")
	return min(machineFree(root), cgroupFree(root))
}

// FreeAddresses is what the resource limits leave. It is infinite if there are none.
func FreeAddresses() float64 {
	root, free := os.DirFS("/"), math.Inf(1)
	// Heap that the runtime has mapped but does not use counts against these limits.
	idle := []metrics.Sample{{Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(idle)
	idleBytes := float64(idle[0].Value.Uint64() + idle[1].Value.Uint64())
	for resource, usage := range map[int]string{unix.RLIMIT_AS: "VmSize:", unix.RLIMIT_DATA: "VmData:"} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) == nil && limit.Cur != unix.RLIM_INFINITY {
			used, _ := number(root, "proc/self/status", usage)
			free = min(free, float64(limit.Cur)-used*kB+idleBytes)
		}
	}
	return free
}

func machineFree(root fs.FS) float64 {
	free, found := number(root, "proc/meminfo", "MemAvailable:")
	if !found {
		return math.Inf(1)
	}
	swap, _ := number(root, "proc/meminfo", "SwapFree:")
	return (free + swap) * kB
}

// cgroupFree is the least free memory in the process's control group and those above it.
// Cached files are not counted as used, since the kernel drops them at need.
func cgroupFree(root fs.FS) float64 {
	free := math.Inf(1)
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controller, group, _ := strings.Cut(line, ":")
		limitFile, usedKey := "memory.max", "anon"
		if controller == "memory" { // version 1
			limitFile, usedKey = "memory.limit_in_bytes", "total_rss"
		} else if controller != "" {
			continue
		}
		const mount = "sys/fs/cgroup"
		for folder := path.Join(mount, controller, group); strings.HasPrefix(folder, mount); folder = path.Dir(folder) {
			if limit, found := number(root, path.Join(folder, limitFile), ""); found {
				used, _ := number(root, path.Join(folder, "memory.stat"), usedKey+" ")
				free = min(free, limit-used)
			}
		}
	}
	return free
}

// number reads the number that follows key at the start of a line of a file.
func number(root fs.FS, file, key string) (float64, bool) {
	text, _ := fs.ReadFile(root, file)
	for line := range strings.Lines(string(text)) {
		if rest, found := strings.CutPrefix(line, key); found {
			value, err := strconv.ParseFloat(strings.Trim(rest, " \t\nkB"), 64)
			return value, err == nil
		}
	}
	return 0, false
}
