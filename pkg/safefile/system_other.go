//go:build !unix

package safefile

import (
	"errors"
	"io/fs"
	"os"
)

func descriptorOf(string) int { return -1 }

func duplicate(int, string) (*os.File, error) { return nil, errors.ErrUnsupported }

func copyOwner(*os.File, fs.FileInfo) {}
