package graphio

import "fmt"

// Limits on input. Each side can have up to bigraph.MaxNodes nodes.
const (
	maxLine   = 16 << 20
	maxFields = 1 << 20
	maxSpan   = 1 << 20 // bytes in a row that quotes carry over several lines
	maxName   = 1<<16 - 1
	// A compressed file can unpack to freeUnpacked bytes, plus maxRatio times its own size.
	freeUnpacked = 32 << 20
	maxRatio     = 200
)

var (
	errLongLine   = fmt.Errorf("a line is longer than the limit of %d MiB", maxLine>>20)
	errManyFields = fatal{fmt.Errorf("it has more than the limit of %d fields", maxFields)}
	errLongName   = fmt.Errorf("a name is longer than the limit of %d bytes", maxName)
	errUnpacked   = fmt.Errorf("the file unpacks to more than the limit of %d times its size: unpack it first", maxRatio)
)

func unpackedLimit(packed int64) int64 { return freeUnpacked + maxRatio*packed }
