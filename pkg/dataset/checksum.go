package dataset

import (
	"crypto/md5"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
)

// A checksum is a SHA-256 in hex, or an MD5 where the publisher gives no other.
// The empty checksum accepts anything.
type checksum string

// copy copies src, which is called name, and checks what passed.
func (want checksum) copy(dst io.Writer, src io.Reader, name string) error {
	hash := sha256.New()
	if len(want) == 2*md5.Size {
		hash = md5.New()
	}
	if _, err := io.Copy(io.MultiWriter(dst, hash), src); err != nil {
		return fmt.Errorf("the copy of %s was cut off: %w", name, err)
	}
	if got := checksum(hex.EncodeToString(hash.Sum(nil))); want != "" && got != want {
		return fmt.Errorf("%s is cut off or changed (its checksum is %.12s…, not %.12s…)", name, got, want)
	}
	return nil
}

func (want checksum) verifyFile(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	if want == "" {
		return nil
	}
	return want.copy(io.Discard, f, path)
}
