//go:build unix

package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"batch/internal/reference"
)

// startSSHD serves this user on a loopback port, with keys of its own, and returns the command that logs in.
// A session starts in the sandbox, as on a host that shares its file system.
func startSSHD(s sandbox) (ssh string) {
	const sshd = "/usr/sbin/sshd"
	needs(s.T, sshd)
	if os.Geteuid() == 0 {
		reference.Check(os.MkdirAll("/run/sshd", 0o755)) // root's sshd insists on it
	}
	listener := reference.Must(net.Listen("tcp", "127.0.0.1:0"))
	address := listener.Addr().String()
	reference.Check(listener.Close())
	_, port, _ := net.SplitHostPort(address)

	keys := sandbox{s.T, s.TempDir(), s.cache}
	if r := keys.shell(`for key in host user; do ssh-keygen -q -t ed25519 -N '' -f $key; done`); r.status != 0 {
		s.Fatalf("%+v", r)
	}
	path := filepath.Dir(reference.Must(exec.LookPath("batch")))
	keys.write("session", fmt.Sprintf("#!/bin/sh\necho >> %s/logins; cd %s; PATH=%s:$PATH; eval \"$SSH_ORIGINAL_COMMAND\"\n", s.dir, s.dir, path))
	keys.write("config", fmt.Sprintf(
		"ListenAddress %[1]s\nHostKey %[2]s/host\nAuthorizedKeysFile %[2]s/user.pub\nForceCommand %[2]s/session\nPidFile none\nStrictModes no\nPasswordAuthentication no\n", address, keys.dir))
	server := keys.command(sshd, "-D", "-e", "-f", filepath.Join(keys.dir, "config"))
	reference.Check(server.Start())
	s.Cleanup(func() { killedBy(server) }) // the test's context has ended it
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if connection, err := net.Dial("tcp", address); err == nil {
			reference.Check(connection.Close())
			break
		}
	}
	return fmt.Sprintf("%s -F none -p %s -i %s/user -o BatchMode=yes -o LogLevel=ERROR -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null", reference.Must(exec.LookPath("ssh")), port, keys.dir)
}

func TestLongManyHostsRecipe(t *testing.T) {
	reference.Long(t)
	needs(t, "parallel")
	s := coldSandbox(t)
	s.write("hosts", "127.0.0.1\n127.0.0.1\n")
	s.write("bin/ssh", "#!/bin/sh\nexec "+startSSHD(s)+` "$@"`)
	s.ok("", "gen", "-f", "korf", "--goal", "standard", "-n", "2500", "-o", "boards.txt")
	for _, name := range []string{"a", "b", "c d"} {
		s.write("sets/"+name+".in", s.ok("", "gen", "--size", "4x4", "-n", "30", "--seed", string('0'+name[0]%8)))
	}
	script := "set -e; export PATH=$PWD/bin:$PATH PARALLEL=--will-cite PARALLEL_HOME=$PWD\n" + strings.Join(fenced("docs/many-hosts.md", "sh"), "")
	if r := s.shell(strings.ReplaceAll(script, "/srv/tables", s.cache)); r.status != 0 {
		t.Fatalf("%+v", r)
	}
	if !slices.Equal(list(filepath.Join(s.dir, "sets")), []string{"a.in", "b.in", "c d.in"}) || len(readFile(s.dir, "logins")) < 5 {
		t.Fatalf("an input is gone, or the work did not go through SSH: %v", list(s.dir))
	}
	s.ok("", "check", "--exact", "boards.txt", "boards.ans")
	if readFile(s.dir, "sets.ans") != s.ok("", "solve", "sets/a.in", "sets/b.in", "sets/c d.in") || len(list(s.cache)) != 2 {
		t.Errorf("the answers to many files differ, or more tables were built: %v", list(s.cache))
	}
}
