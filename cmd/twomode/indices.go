package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/metric/ecology"
	"github.com/twomode-go/twomode/pkg/model"
)

type indicesCommand struct {
	Files   []string `file:"read" arg:"" name:"file" help:"A path, a folder of files, - or dataset:NAME. Each is a web of its own."`
	Index   []string `placeholder:"NAME" help:"The indices to compute; by default all of ${indices}."`
	Null    string   `default:"curveball" enum:"curveball,bicm,patefield,none" help:"The null model: curveball, bicm, patefield or none. Indices that use weights are always tested against patefield."`
	Samples *int     `placeholder:"999" help:"The randomized webs from each null model; by default fewer for a web of over 10,000 links."`
	Seed    uint64   `placeholder:"S" help:"Seeds the randomized webs."`
	Species bool     `help:"List each species' degree, strength and d′, and not the web's indices."`
	JSON    bool     `help:"Write JSON."`
	stepFlags
	outputFlags
	inputFlags
}

func (c *indicesCommand) Run(ctx context.Context, con *console) error {
	options, err := c.indexOptions(con)
	if err != nil {
		return err
	}
	files, err := c.listFiles()
	if err != nil {
		return err
	}
	var rows [][]any
	var failed []string
	for _, file := range files {
		if len(files) > 1 {
			con.note("%s:", file)
		}
		more, err := c.measure(ctx, con, file, options)
		if err != nil && (len(files) == 1 || ctx.Err() != nil) {
			return err
		} else if err != nil {
			con.note("skipped: %s", con.speller.message(err))
			failed = append(failed, file)
		}
		rows = append(rows, more...)
	}
	if len(failed) == len(files) {
		return fmt.Errorf("none of the %d files could be measured", len(files))
	}
	columns := "file index value null_mean null_sd z p"
	if c.Species {
		columns = "file side name degree strength d_prime"
	}
	table := tableOf(rows, columns, func(_ int, row []any) []any { return row })
	if err := c.result(ctx, con, c.JSON, table); err != nil {
		return err
	}
	if len(failed) > 0 {
		return fmt.Errorf("the table lacks %d of the %d files: %s", len(failed), len(files), strings.Join(failed, ", "))
	}
	return nil
}

func (c *indicesCommand) indexOptions(con *console) (options ecology.Options, err error) {
	if flag := con.firstGiven("index", "null", "samples"); flag != "" && c.Species {
		return options, fmt.Errorf("%s is for a web's indices, which --species does not list", flag)
	}
	options = ecology.Options{Index: c.Index, NoNull: c.Null == "none", Seed: c.Seed, Progress: con.progress}
	if c.Samples != nil {
		options.Samples = *c.Samples
		options.NoNull = options.NoNull || *c.Samples == 0
	}
	if !options.NoNull {
		if options.Null, err = model.NullNamed(c.Null); err != nil {
			return options, err
		}
	}
	return options, options.Validate()
}

// listFiles replaces each folder by the files directly in it, but for hidden ones, and a
// dataset that has parts by those.
func (c *indicesCommand) listFiles() (files []string, err error) {
	output, _ := os.Stat(c.Output)
	for _, path := range c.Files {
		if name, found := strings.CutPrefix(path, dataset.Prefix); found {
			if info, _ := dataset.Describe(name); info.Parts != nil {
				for _, part := range info.Parts {
					files = append(files, path+"/"+part)
				}
				continue
			}
		}
		entries, err := os.ReadDir(path)
		if err != nil || filepath.Ext(filepath.Clean(path)) == ".parquet" { // a folder so named is one table
			files = append(files, path)
			continue
		}
		for _, entry := range entries {
			file := filepath.Join(path, entry.Name())
			info, _ := os.Stat(file)
			if sameRegularFile(info, output) {
				return nil, fmt.Errorf("--output would overwrite the input %s: give it a file outside the folder", file)
			}
			if !strings.HasPrefix(entry.Name(), ".") && (info == nil || !info.IsDir()) {
				files = append(files, file)
			}
		}
	}
	if len(files) == 0 {
		return nil, errors.New("there is no file in " + strings.Join(c.Files, " or "))
	}
	return files, nil
}

// measure returns the rows of one web.
func (c *indicesCommand) measure(ctx context.Context, con *console, file string,
	options ecology.Options,
) ([][]any, error) {
	g, err := c.read(ctx, con, file)
	if err != nil {
		return nil, err
	}
	if g, err = c.applySteps(con, g); err != nil {
		return nil, err
	}
	if c.Species {
		return speciesRows(ctx, file, g)
	}
	indices, err := ecology.Indices(ctx, g, options)
	if err != nil {
		return nil, err
	}
	noteNulls(con, indices)
	rows := make([][]any, len(indices))
	for i, index := range indices {
		rows[i] = []any{file, index.Name, index.Observed, index.Mean, index.SD, index.Z, index.P}
	}
	return rows, nil
}

// noteNulls says what each index was tested against, or why it was not, in a line for each answer.
func noteNulls(con *console, indices []ecology.Index) {
	var answers []string
	names := map[string][]string{}
	for _, index := range indices {
		answer := index.Note
		if index.Null != "" {
			answer = fmt.Sprintf("tested against %d %s webs", index.Samples, index.Null)
		}
		if answer != "" && !slices.Contains(answers, answer) {
			answers = append(answers, answer)
		}
		names[answer] = append(names[answer], index.Name)
	}
	for _, answer := range answers {
		con.note("%s: %s", strings.Join(names[answer], ", "), answer)
	}
}

func speciesRows(ctx context.Context, file string, g *bigraph.Graph) (rows [][]any, err error) {
	for _, side := range []bigraph.Side{bigraph.Top, bigraph.Bottom} {
		species, err := ecology.Species(ctx, g.From(side))
		if err != nil {
			return nil, err
		}
		for _, s := range species {
			rows = append(rows, []any{file, side.String(), s.Name, s.Degree, s.Strength, s.DPrime})
		}
	}
	return rows, nil
}
