package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/twomode-go/twomode/pkg/recommend"
)

// positive is a flag that counts from 1.
type positive int

func (n positive) Validate() error {
	if n < 1 {
		return errors.New("it must be at least 1")
	}
	return nil
}

// A tag is a flag of the form ATTRIBUTE=VALUE.
type tag recommend.Tag

func (t *tag) UnmarshalText(text []byte) error {
	attribute, value, found := strings.Cut(string(text), "=")
	if !found {
		return fmt.Errorf("%q must have the form ATTRIBUTE=VALUE", text)
	}
	t.Attribute, t.Value = attribute, value
	return nil
}
