package dataset

import (
	"archive/tar"
	"archive/zip"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path"

	"github.com/klauspost/compress/gzip"
)

type archiveKind uint8

const (
	notArchive archiveKind = iota
	zipArchive
	tarGzip
)

// A visitor is given each file of an archive, named without its folders.
type visitor func(name string, member io.Reader) error

func walk(ctx context.Context, archive *os.File, kind archiveKind, visit visitor) error {
	if kind != zipArchive {
		return walkTar(ctx, fromStart(archive), visit)
	}
	members, err := zip.OpenReader(archive.Name())
	if err != nil {
		return err
	}
	defer func() { _ = members.Close() }()
	for _, header := range members.File {
		member, err := header.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(visit(path.Base(header.Name), cancellable(ctx, member)), member.Close()); err != nil {
			return err
		}
	}
	return nil
}

func walkTar(ctx context.Context, packed io.Reader, visit visitor) error {
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return err
	}
	stream := cancellable(ctx, unpacked)
	for members := tar.NewReader(stream); ; {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, stream) // the stream's checksum comes last
			return err
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			err = visit(path.Base(header.Name), members)
		}
		if err != nil {
			return err
		}
	}
}

func fromStart(f *os.File) io.Reader { return io.NewSectionReader(f, 0, math.MaxInt64) }

func cancellable(ctx context.Context, r io.Reader) io.Reader {
	return readerFunc(func(p []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		return r.Read(p)
	})
}
