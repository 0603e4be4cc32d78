package sysmem

import (
	"math"
	"testing"
	"testing/fstest"
)

func TestFreeMemory(t *testing.T) {
	for name, test := range map[string]struct {
		files map[string]string
		want  float64
	}{
		"nothing known": {nil, math.Inf(1)},
		"machine":       {map[string]string{"proc/meminfo": "MemTotal: 99 kB\nMemAvailable:   7 kB\nSwapFree: 1 kB\n"}, 8192},
		"version 2, limited above": {map[string]string{
			"proc/self/cgroup":             "0::/a/b\n",
			"sys/fs/cgroup/a/b/memory.max": "max\n",
			"sys/fs/cgroup/a/memory.max":   "1000\n",
			"sys/fs/cgroup/a/memory.stat":  "anon_thp 5\nanon 300\nfile 600\n",
		}, 700},
		"version 1, in a container": {map[string]string{
			"proc/self/cgroup":                           "5:cpu:/docker/x\n4:memory:/docker/x\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "1000\n",
			"sys/fs/cgroup/memory/memory.stat":           "rss 1\ntotal_rss 100\n",
		}, 900},
	} {
		root := fstest.MapFS{}
		for file, text := range test.files {
			root[file] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := min(machineFree(root), cgroupFree(root)); got != test.want {
			t.Errorf("%s: free for %v bytes, want %v", name, got, test.want)
		}
	}
}
