package gonbutil

import (
	"bufio"
	"cmp"
	"encoding"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"time"

	"github.com/twomode-go/twomode/gonbutil/internal/fingerprint"
)

// Cached returns the result of compute, from disk if a cell has computed it before.
//
// A result is reused only while all of these are the same: the code of the
// function that calls Cached; every declaration of the notebook that it leads to,
// parameters included; the library's code; and inputs. Pass as inputs whatever
// else the result depends on: the caller's arguments, and the data. A string that
// names a file stands for the file's content too, and a graph for its edges and names.
//
// The result must survive encoding/gob, so a type with unexported fields is an
// error. Results lie in $TWOMODE_CELL_CACHE, or else in twomode/cells in the user's
// cache folder, and are removed after a week without use.
func Cached[T any](compute func() T, inputs ...any) T {
	Check(storable(reflect.TypeFor[T](), map[reflect.Type]bool{}))
	_, file, line, _ := runtime.Caller(1)
	path := filepath.Join(Must(cacheFolder()), Must(fingerprint.Of(file, line, compute, inputs))+".gob")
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
		base, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("%w: set TWOMODE_CELL_CACHE to a folder", err)
		}
		folder = filepath.Join(base, "twomode", "cells")
	}
	return folder, os.MkdirAll(folder, 0o700)
}

// An entry wraps a result, since gob takes no nil at the top level.
type entry[T any] struct{ Result T }

func load[T any](path string) (T, error) {
	var stored entry[T]
	file, err := os.Open(path)
	if err != nil {
		return stored.Result, err
	}
	defer file.Close()
	err = gob.NewDecoder(bufio.NewReader(file)).Decode(&stored)
	return stored.Result, err
}

func store[T any](path string, result T) error {
	file, err := os.CreateTemp(filepath.Dir(path), "*.gob")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := gob.NewEncoder(file).Encode(&entry[T]{result}); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// prune removes results that have gone unused, and no other file.
func prune(folder string) {
	files, _ := os.ReadDir(folder) // what cannot be removed now may be next time
	for _, file := range files {
		info, err := file.Info()
		if err == nil && resultName.MatchString(file.Name()) && time.Since(info.ModTime()) > 7*24*time.Hour {
			_ = os.Remove(filepath.Join(folder, file.Name()))
		}
	}
}

var resultName = regexp.MustCompile(`^[0-9a-f]{64}\.gob$`)

// storable refuses a type of which gob would silently drop a part.
func storable(t reflect.Type, seen map[reflect.Type]bool) error {
	pointer := reflect.PointerTo(t)
	if seen[t] || pointer.Implements(reflect.TypeFor[gob.GobEncoder]()) || pointer.Implements(reflect.TypeFor[encoding.BinaryMarshaler]()) {
		return nil
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			if !field.IsExported() {
				return fmt.Errorf("cannot cache %v: its field %s is not exported; cache the numbers that you need from it", t, field.Name)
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
