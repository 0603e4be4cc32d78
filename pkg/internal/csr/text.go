package csr

import "strings"

// PackText joins texts end to end, so that text i is text[offsets[i]:offsets[i+1]].
func PackText(texts []string) (text string, offsets []int64) {
	offsets = make([]int64, len(texts)+1)
	for i, one := range texts {
		offsets[i+1] = offsets[i] + int64(len(one))
	}
	return strings.Join(texts, ""), offsets
}
