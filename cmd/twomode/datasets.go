package main

import (
	"context"
	"errors"
	"strings"

	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/graphio"
)

type datasetsCommand struct {
	Names    []string `arg:"" optional:"" name:"name" help:"The networks to list; all by default."`
	Download bool     `help:"Download and check the named networks first."`
	outputFlags
}

func (c *datasetsCommand) Run(ctx context.Context, con *console) error {
	store := dataset.Store{Progress: con.progress}
	infos, err := c.selected()
	if err != nil {
		return err
	}
	if c.Download {
		for _, info := range infos {
			if err := store.Fetch(ctx, info.Name); err != nil {
				return err
			}
		}
	}
	columns := []string{"name", "top", "bottom", "edges", "status", "about", "terms", "credit"}
	return c.table(ctx, con, columns, func(t *graphio.Table) error {
		for _, info := range infos {
			status, _, err := store.Locate(info)
			if err != nil {
				return err
			}
			t.Text(info.Name).Int(info.Top).Int(info.Bottom).Int(info.Edges).Text(status)
			if err := t.Text(info.About).Text(info.Terms).Text(info.Credit).End(); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *datasetsCommand) selected() ([]dataset.Info, error) {
	if len(c.Names) == 0 {
		if c.Download {
			return nil, errors.New("--download needs the names of the networks to download")
		}
		return dataset.Catalog(), nil
	}
	infos := make([]dataset.Info, len(c.Names))
	for i, name := range c.Names {
		var err error
		if infos[i], err = dataset.Describe(strings.TrimPrefix(name, dataset.Prefix)); err != nil {
			return nil, err
		}
	}
	return infos, nil
}
