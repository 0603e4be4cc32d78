package npz

import (
	"archive/zip"
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
)

func open(t testing.TB, file []byte) *Archive {
	t.Helper()
	a, err := Open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// holding returns an archive whose array "x" is the given file.
func holding(t testing.TB, array []byte) *Archive {
	t.Helper()
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	member, _ := w.CreateHeader(&zip.FileHeader{Name: "x.npy"})
	_, _ = member.Write(array)
	_ = w.Close()
	return open(t, file.Bytes())
}

func TestRoundTrip(t *testing.T) {
	var file bytes.Buffer
	w := NewWriter(&file)
	vectors := []float32{1, 2.5, -3, 4, 5, 6}
	Put(w, "vectors", vectors, 2, 3)
	Put(w, "offsets", []int64{0, 1 << 40})
	Put(w, "none", []uint8(nil))
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	a := open(t, file.Bytes())
	if !slices.Equal(a.Names(), []string{"vectors", "offsets", "none"}) || a.Has("other") {
		t.Errorf("names %v", a.Names())
	}
	if data, shape, err := Get[float32](a, "vectors"); !slices.Equal(data, vectors) || !slices.Equal(shape, []int{2, 3}) {
		t.Errorf("got %v of shape %v, %v", data, shape, err)
	}
	if data, _, err := Get[float64](a, "offsets"); !slices.Equal(data, []float64{0, 1 << 40}) {
		t.Errorf("converted to %v, %v", data, err)
	}
	if data, _, err := Get[uint8](a, "none"); len(data) > 0 || err != nil {
		t.Errorf("empty array: %v, %v", data, err)
	}
	if _, _, err := Get[int32](a, "offsets"); err == nil {
		t.Error("2⁴⁰ passed for an int32")
	}
	file.Bytes()[bytes.Index(file.Bytes(), Bytes(vectors))]++
	if _, _, err := Get[float32](a, "vectors"); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("a changed byte gave %v", err)
	}
}

func TestEveryPieceOfALargeArrayIsChecked(t *testing.T) {
	var file bytes.Buffer
	w, want := NewWriter(&file), make([]int32, piece)
	for i := range want {
		want[i] = int32(i)
	}
	Put(w, "x", want[1:])
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if got, _, err := Get[int32](open(t, file.Bytes()), "x"); !slices.Equal(got, want[1:]) {
		t.Fatalf("it differs (%v)", err)
	}
	for at := piece / 2; at < file.Len(); at += piece {
		damaged := slices.Clone(file.Bytes())
		damaged[at]++
		if _, _, err := Get[int32](open(t, damaged), "x"); !errors.Is(err, zip.ErrChecksum) {
			t.Errorf("a change to byte %d gave %v", at, err)
		}
	}
}

func TestOtherTypes(t *testing.T) {
	for dtype, data := range map[string]string{">i2": "\x00a\x00b", "|S1": "ab", "<U1": "a\x00\x00\x00b\x00\x00\x00"} {
		got, _, err := Get[uint8](holding(t, append(header(dtype, []int{2}, 0), data...)), "x")
		if string(got) != "ab" {
			t.Errorf("%s: got %q, %v", dtype, got, err)
		}
	}
}

func TestBadHeadersAreRefused(t *testing.T) {
	for _, test := range []struct {
		array []byte
		want  string
	}{
		{header("<f4", []int{1 << 30, 1 << 30}, 0), "more than the file holds"},
		{header("<f4", []int{-1, -1}, 0), "more than the file holds"},
		{header("<f4", []int{2}, 0), "cut off"},
		{append(header("|u1", []int{1}, 0), 1, 2), "longer"},
		{header("|O", []int{1}, 0), "not plain numbers"},
		{[]byte("\x93NUMPY\x02\x00\xff\xff\xff\xff"), "header is damaged"},
		{[]byte("\x93NUMPY\x01\x00\x02\x00{}"), "header is damaged"},
	} {
		if _, _, err := Get[float32](holding(t, test.array), "x"); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q: got %v, want %q", test.array, err, test.want)
		}
	}
}

func FuzzGet(f *testing.F) {
	f.Add(append(header("<f4", []int{1, 2}, 0), "12345678"...))
	f.Add(append(header(">U2", nil, 0), "12345678"...))
	f.Fuzz(func(t *testing.T, array []byte) {
		data, shape, err := Get[float64](holding(t, array), "x")
		if err == nil && (elements(shape) != float64(len(data)) || len(data) > len(array)) {
			t.Errorf("%d bytes gave %d elements of shape %v", len(array), len(data), shape)
		}
	})
}
