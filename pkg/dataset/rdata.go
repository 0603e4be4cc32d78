package dataset

import (
	"bufio"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"

	"github.com/ulikunitz/xz"
)

// An rObject is a value that R has saved: a vector, or a list of objects, with its attributes.
type rObject struct {
	numbers    []float64
	texts      []string
	items      []rObject
	attributes map[string]rObject
}

// readRData returns the one object of an .rda file. It reads no more of R's serialization format (R Internals,
// section 1.8) than the catalogue's files use, and it relies on their checksums for its sizes.
func readRData(dir fs.FS, name string) (rObject, error) {
	file, err := dir.Open(name)
	if err != nil {
		return rObject{}, err
	}
	defer file.Close()
	packed, r := bufio.NewReader(file), new(rReader)
	if magic, _ := packed.Peek(2); string(magic) == "\x1f\x8b" {
		r.Reader, r.err = gzip.NewReader(packed)
	} else {
		r.Reader, r.err = xz.NewReader(packed)
	}
	var header struct {
		Magic                         [7]byte
		Version, Writer, OldestReader int32
	}
	r.read(&header)
	if header.Version == 3 {
		r.read(make([]byte, r.int())) // the name of the encoding
	}
	saved := r.object() // the variables, by name
	for _, object := range saved.attributes {
		return object, r.err
	}
	return rObject{}, fmt.Errorf("%s holds no R object: %w", name, r.err)
}

// An rReader keeps its first error, and reads zeros after it.
type rReader struct {
	io.Reader
	symbols []rObject
	err     error
}

func (r *rReader) read(into any) {
	if r.err == nil {
		r.err = binary.Read(r, binary.BigEndian, into)
	}
}

func (r *rReader) int() int {
	var n int32
	r.read(&n)
	return int(n)
}

func (r *rReader) object() (o rObject) {
	// The low byte of an object's flags is its type. R's own names are in the comments.
	const (
		symbol    = 1   // SYMSXP
		pairList  = 2   // LISTSXP
		text      = 9   // CHARSXP
		integers  = 13  // INTSXP
		reals     = 14  // REALSXP
		texts     = 16  // STRSXP
		list      = 19  // VECSXP
		null      = 254 // NILVALUE_SXP
		reference = 255 // REFSXP

		hasAttributes = 1 << 9
	)
	flags := r.int()
	switch kind := flags & 0xff; kind {
	case null:
	case reference:
		return r.symbols[flags>>8-1]
	case symbol:
		o = r.object()
		r.symbols = append(r.symbols, o)
	case pairList: // a name, a value, and the rest of the list
		name, value, rest := r.object(), r.object(), r.object()
		o.attributes = rest.attributes
		if o.attributes == nil {
			o.attributes = map[string]rObject{}
		}
		for _, name := range name.texts {
			o.attributes[name] = value
		}
	case text:
		bytes := make([]byte, max(r.int(), 0))
		r.read(bytes)
		o.texts = []string{string(bytes)}
	case integers:
		for range r.int() {
			o.numbers = append(o.numbers, float64(r.int()))
		}
	case reals:
		o.numbers = make([]float64, r.int())
		r.read(o.numbers)
	case texts:
		for range r.int() {
			o.texts = append(o.texts, r.object().texts...)
		}
	case list:
		for range r.int() {
			o.items = append(o.items, r.object())
		}
	default:
		if r.err == nil {
			r.err = fmt.Errorf("cannot read an R object of type %d", kind)
		}
	}
	if flags&hasAttributes != 0 {
		o.attributes = r.object().attributes
	}
	return o
}
