package dataset

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"unicode"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

const abstractsFile = "cit-HepTh-abstracts.tar.gz"

// parseHepTh reads arXiv's records, one file a paper.
func parseHepTh(ctx context.Context, dir fs.FS) (*bigraph.Graph, error) {
	archive, err := dir.Open(abstractsFile)
	if err != nil {
		return nil, err
	}
	defer func() { _ = archive.Close() }()
	var b bigraph.Builder
	var labels [][]string
	err = walkTar(ctx, archive, func(name string, member io.Reader) error {
		paper, isRecord := strings.CutSuffix(name, ".abs")
		if !isRecord || strings.HasPrefix(name, ".") {
			return nil
		}
		text, err := io.ReadAll(member)
		record := strings.ToValidUTF8(string(text), "")
		labels = append(labels, []string{paper, recordField(record, "Title")})
		for _, author := range authorNames(recordField(record, "Author")) {
			b.AddEdge(author, paper, 1)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s is cut off or damaged: %w", abstractsFile, err)
	}
	g, err := unweighted(&b)
	if err != nil {
		return nil, err
	}
	return withLabels(g, bigraph.Bottom, labels)
}

// recordField returns the value of the first field whose name starts with key,
// with the indented lines that continue it.
func recordField(record, key string) string {
	_, rest, _ := strings.Cut(record, "\n"+key)
	_, rest, _ = strings.Cut(rest, ":")
	end := 0
	for line := range strings.Lines(rest) {
		if end > 0 && line[0] != ' ' {
			break
		}
		end += len(line)
	}
	return singleSpaced(rest[:end])
}

var (
	affiliation = regexp.MustCompile(`\([^()]*(\)|$)`)
	texAccent   = regexp.MustCompile(`\\[uvcH][ {]|\\[^a-zA-Z]|[\\{}"]`)
	separators  = strings.NewReplacer(" and ", ",", "&", ",", ";", ",")
)

// authorNames shortens each name of a list to its first initial and its surname.
func authorNames(list string) (names []string) {
	for affiliation.MatchString(list) { // from the inside out
		list = affiliation.ReplaceAllString(list, " ")
	}
	for name := range strings.SplitSeq(separators.Replace(texAccent.ReplaceAllString(list, "")), ",") {
		words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && r != '-' && r != '\'' })
		if n := len(words); n > 2 && (words[n-1] == "Jr" || words[n-1] == "II" || words[n-1] == "III") {
			words = words[:n-1]
		}
		if len(words) > 1 {
			names = append(names, fmt.Sprintf("%.1s. %s", strings.ToUpper(words[0]), words[len(words)-1]))
		}
	}
	return names
}
