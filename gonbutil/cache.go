package gonbutil

import (
	"cmp"
	"encoding"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"time"

	"github.com/twomode-go/twomode/gonbutil/internal/fingerprint"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/safefile"
)

// Cached returns the result of compute, from disk if a cell has computed it before.
//
// A result is reused only while all of these are the same: the code of the
// function that calls Cached; every declaration of the notebook that it leads to,
// parameters included; the library's code; and inputs. Pass as inputs whatever
// else the result depends on: the caller's arguments, and the data. A string that
// names a file, in the inputs or in that code, stands for the file's content too,
// and a graph for its edges and names. A local variable that compute uses
// and the inputs do not settle is an error.
//
// The result is an *embedding.Model or must survive encoding/gob, so a type with
// unexported fields is an error. Results lie in $TWOMODE_CELL_CACHE, or else in
// cells in dataset.CacheDir, and are removed after a week without use.
func Cached[T any](compute func() T, inputs ...any) T {
	if t := reflect.TypeFor[T](); t != reflect.TypeFor[*embedding.Model]() {
		Check(storable(t, map[reflect.Type]bool{}))
	}
	_, file, line, _ := runtime.Caller(1)
	path := filepath.Join(Must(cacheFolder()), Must(fingerprint.Of(file, line, compute, inputs)))
	if result, err := load[T](path); err == nil {
		_ = os.Chtimes(path, time.Time{}, time.Now()) // at worst it is computed again
		return result
	}
	Check(store(path, compute()))
	prune(filepath.Dir(path))
	return Must(load[T](path)) // so that the first run sees just what later ones do
}

func cacheFolder() (string, error) {
	folder := os.Getenv("TWOMODE_CELL_CACHE")
	if folder == "" {
		base, err := dataset.CacheDir()
		if err != nil {
			return "", err
		}
		folder = filepath.Join(base, "cells")
	}
	return folder, os.MkdirAll(folder, 0o700)
}

// An entry wraps a result, since gob takes no nil at the top level.
type entry[T any] struct{ Result T }

func load[T any](path string) (T, error) {
	var stored entry[T]
	if model, ok := any(&stored.Result).(**embedding.Model); ok {
		var err error
		*model, err = embedding.Load(path)
		return stored.Result, err
	}
	file, err := os.Open(path)
	if err != nil {
		return stored.Result, err
	}
	defer file.Close()
	err = gob.NewDecoder(file).Decode(&stored)
	return stored.Result, err
}

func store[T any](path string, result T) error {
	if model, ok := any(result).(*embedding.Model); ok {
		return model.Save(path)
	}
	return safefile.Write(path, func(w io.Writer) error { return gob.NewEncoder(w).Encode(&entry[T]{result}) })
}

// prune removes results that have gone unused, and no other file.
func prune(folder string) {
	files, _ := os.ReadDir(folder) // what cannot be removed now may be next time
	for _, file := range files {
		info, err := file.Info()
		if err == nil && resultName.MatchString(file.Name()) && time.Since(info.ModTime()) > keptUnused {
			_ = os.Remove(filepath.Join(folder, file.Name()))
		}
	}
}

const keptUnused = 7 * 24 * time.Hour

var resultName = regexp.MustCompile(`^[0-9a-f]{64}$`)

// storable refuses a type of which gob would silently drop a part.
func storable(t reflect.Type, seen map[reflect.Type]bool) error {
	pointer := reflect.PointerTo(t)
	encodesItself := pointer.Implements(reflect.TypeFor[gob.GobEncoder]()) ||
		pointer.Implements(reflect.TypeFor[encoding.BinaryMarshaler]())
	if seen[t] || encodesItself {
		return nil
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			if !field.IsExported() {
				const advice = "cache the numbers that you need from it"
				return fmt.Errorf("cannot cache %v: its field %s is not exported; %s", t, field.Name, advice)
			}
			if err := storable(field.Type, seen); err != nil {
				return err
			}
		}
	case reflect.Map:
		return cmp.Or(storable(t.Key(), seen), storable(t.Elem(), seen))
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return storable(t.Elem(), seen)
	case reflect.Func, reflect.Chan, reflect.Interface:
		return fmt.Errorf("cannot cache %v: use a concrete type that holds data", t)
	}
	return nil
}
