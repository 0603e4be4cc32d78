// Package fingerprint digests all that the result of a computation in a notebook
// depends on: its inputs, the notebook's code that it reaches, and the library.
//
// A plain hash would not do. That of the program differs in every cell, so no result
// would be shared. That of the source misses the variables that a closure captures,
// so a loop would get its first result on every turn.
package fingerprint

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"

	"github.com/twomode-go/twomode/internal/version"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/progress"
)

// Of digests the call at a line of a source file, which runs compute on inputs.
func Of(file string, line int, compute any, inputs []any) (string, error) {
	digest := sha256.New()
	library, err := version.Library()
	if err != nil {
		return "", err
	}
	put(digest, library, os.Args[1:], reflect.TypeOf(compute).String())
	if err := putCode(digest, file, line, compute); err != nil {
		return "", err
	}
	if err := putValue(digest, reflect.ValueOf(inputs), 0); err != nil {
		return "", err
	}
	return hex.EncodeToString(digest.Sum(nil)), nil
}

// put writes values so that different lists give different bytes. Writing to a hash never fails.
func put(digest io.Writer, values ...any) { _, _ = fmt.Fprintf(digest, "%#v;", values) }

func putFile(digest io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := io.Copy(digest, file)
	put(digest, size)
	return err
}

func changesNoResult(t reflect.Type) bool {
	return t == reflect.TypeFor[progress.Func]() || t.Implements(reflect.TypeFor[context.Context]())
}

// maxDepth is deeper than any value but one that holds itself.
const maxDepth = 100

// putValue writes a value with all that it holds, exported or not.
func putValue(digest io.Writer, v reflect.Value, depth int) error {
	if !v.IsValid() || changesNoResult(v.Type()) {
		put(digest, nil)
		return nil
	}
	if depth > maxDepth {
		return fmt.Errorf("an input of type %v refers to itself", v.Type())
	}
	put(digest, v.Type().String())
	var parts []reflect.Value
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if v.Type() == reflect.TypeFor[*bigraph.Graph]() && !v.IsNil() {
			return putGraph(digest, (*bigraph.Graph)(v.UnsafePointer()))
		}
		parts = append(parts, v.Elem())
	case reflect.Struct:
		for _, field := range v.Fields() {
			parts = append(parts, field)
		}
	case reflect.Slice, reflect.Array:
		put(digest, v.Len())
		ofStructs := v.Type().Elem().Kind() == reflect.Struct
		if v.CanInterface() && !ofStructs && binary.Size(v.Interface()) > 0 {
			return binary.Write(digest, binary.LittleEndian, v.Interface())
		}
		for i := range v.Len() {
			parts = append(parts, v.Index(i))
		}
	case reflect.Map:
		var entries []string
		for key, value := range v.Seq2() {
			entry := sha256.New()
			if err := cmp.Or(putValue(entry, key, depth+1), putValue(entry, value, depth+1)); err != nil {
				return err
			}
			entries = append(entries, string(entry.Sum(nil)))
		}
		slices.Sort(entries)
		put(digest, entries)
	case reflect.String:
		put(digest, v.String())
		if info, err := os.Stat(v.String()); err == nil && info.Mode().IsRegular() {
			return putFile(digest, v.String())
		}
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		if !v.IsNil() {
			const advice = "pass the values that it depends on"
			return fmt.Errorf("an input of type %v cannot be compared between cells: %s", v.Type(), advice)
		}
	default:
		put(digest, fmt.Sprintf("%#v", v))
	}
	for _, part := range parts {
		if err := putValue(digest, part, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func putGraph(digest io.Writer, g *bigraph.Graph) error {
	for _, names := range []*bigraph.Names{g.TopNames(), g.BottomNames()} {
		put(digest, names.Len(), names.Attributes())
		for node := range names.Len() {
			put(digest, names.Name(node))
		}
		for node := 0; names.Labeled() && node < names.Len(); node++ {
			put(digest, names.Label(node))
		}
	}
	return putValue(digest, reflect.ValueOf(g.Rows()), 0)
}
