package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// With programVariable set, the test binary is the program itself.
const programVariable = "TWOMODE_TEST_PROGRAM"

var asProgram = main

func TestMain(m *testing.M) {
	if os.Getenv(programVariable) != "" {
		asProgram()
	}
	os.Exit(m.Run())
}

// twomode runs the command line in process.
func twomode(t *testing.T, stdin string, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	status = run(t.Context(), args, strings.NewReader(stdin), &out, &errs)
	return out.String(), errs.String(), status
}

// succeed runs the command line, which must exit with 0, and returns its standard output.
func succeed(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, status := twomode(t, "", args...)
	if status != 0 {
		t.Fatalf("twomode %s: exit %d: %s", strings.Join(args, " "), status, stderr)
	}
	return stdout
}

// refuse runs the command line, which must fail with a message that contains want.
func refuse(t *testing.T, want string, args ...string) {
	t.Helper()
	if _, stderr, status := twomode(t, "", args...); status == 0 || !strings.Contains(stderr, want) {
		t.Errorf("twomode %s: exit %d and %q, want a failure that says %q", strings.Join(args, " "), status, stderr, want)
	}
}

// tempFile writes a file that lasts as long as the test, and returns its path.
func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestUnknownCommandIsRefused(t *testing.T) {
	refuse(t, "frobnicate", "frobnicate")
}
