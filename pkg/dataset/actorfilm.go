package dataset

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// parseActorFilm names a film by its title and year.
func parseActorFilm(ctx context.Context, dir fs.FS) (*bigraph.Graph, error) {
	var b bigraph.Builder
	var labels [][]string
	for _, decade := range filmDecades {
		text, err := fs.ReadFile(dir, decade.name)
		if err != nil {
			return nil, err
		}
		var films []struct {
			Title        string
			Year         int
			Cast, Genres []string
		}
		if err := json.Unmarshal(text, &films); err != nil {
			return nil, fmt.Errorf("%s: %w", decade.name, err)
		}
		for _, film := range films {
			name := fmt.Sprintf("%s (%d)", strings.TrimSpace(film.Title), film.Year)
			labels = append(labels, []string{name, name, strconv.Itoa(film.Year), strings.Join(film.Genres, "|")})
			for _, actor := range film.Cast {
				b.AddEdge(singleSpaced(actor), name, 1)
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	g, err := unweighted(&b)
	if err != nil {
		return nil, err
	}
	return withLabels(g, bigraph.Bottom, labels, "year", "genres")
}
