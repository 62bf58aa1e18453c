package mem

import (
	"testing"
	"testing/fstest"
)

func TestAvailableObeysTheTightestCgroup(t *testing.T) {
	root := fstest.MapFS{}
	step := func(want Size, files ...string) {
		t.Helper()
		for i := 0; i < len(files); i += 2 {
			root[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
		}
		if got := available(root); min(got.Free, got.Hard) != want {
			t.Errorf("with %q: %d, want %d", files, got, want)
		}
	}
	step(Unlimited)
	step(4*MiB, "proc/meminfo", "MemTotal:  9999 kB\nMemAvailable:    4096 kB\n")
	step(4*MiB, "proc/self/cgroup", "0::/a/b\n", "sys/fs/cgroup/a/b/memory.max", "max\n")
	step(900, "sys/fs/cgroup/a/memory.max", "1000\n", "sys/fs/cgroup/a/memory.stat", "anon 100\nfile 800\n")
	step(600, "sys/fs/cgroup/a/memory.stat", "anon_thp 7\nanon 100\nfile 800\nshmem 290\nshmem_thp 7\npagetables 10\nslab_reclaimable 50\n")
	step(500, "proc/self/cgroup", "4:memory:/c\n", "sys/fs/cgroup/memory/memory.limit_in_bytes", "500\n")
	step(450, "sys/fs/cgroup/memory/memory.stat", "shmem 7\ntotal_cache 300\ntotal_rss 20\ntotal_rss_huge 7\ntotal_shmem 30\n")
	step(400, "proc/self/cgroup", "4:cpu,memory:/c\n", "sys/fs/cgroup/cpu,memory/c/memory.limit_in_bytes", "400\n")
	step(200, "proc/self/cgroup", "0::/a/b\n", "sys/fs/cgroup/a/b/memory.high", "200\n")
}
