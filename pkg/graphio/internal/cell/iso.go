package cell

import (
	"strings"
	"time"
)

// parseISO reads a date as ISO 8601, Postgres, BigQuery or pandas writes it, down to a month
// alone. It fills the text out to RFC 3339, which package time reads fastest.
func parseISO(cell string) (date time.Time, ok bool) {
	const midnight = "0000-01-01T00:00:00"
	var buffer [2 * len(time.RFC3339Nano)]byte
	if len(cell) < len("2006-01") || len(cell) > len(buffer)-len(midnight) || cell[4] != '-' && cell[4] != '/' {
		return date, false
	}
	local, zone := cell, ""
	if len(cell) > len("2006-01-02 15:04") {
		end := len("2006-01-02 15:04")
		for end < len(cell) && (cell[end] == ':' || cell[end] == '.' || cell[end]-'0' <= 9) {
			end++
		}
		local, zone = cell[:end], strings.TrimPrefix(cell[end:], " ")
	}
	text := append(buffer[:0], local...)
	text = append(text, midnight[min(len(local), len(midnight)):]...)
	if text[4] == '/' && text[7] == '/' {
		text[4], text[7] = '-', '-'
	}
	if text[10] == ' ' {
		text[10] = 'T'
	}
	switch {
	case zone == "", zone == "UTC", zone == "+00:00":
		text = append(text, 'Z')
	case len(zone) == len("+07"):
		text = append(append(text, zone...), ":00"...)
	case len(zone) == len("+0700"):
		text = append(append(append(text, zone[:3]...), ':'), zone[3:]...)
	default:
		text = append(text, zone...)
	}
	// A text that ends within a number, such as 2026-03-1, must not be filled out.
	whole := len(local) >= len(midnight) || IsNotDigit(rune(midnight[len(local)]))
	ok = whole && date.UnmarshalText(text) == nil
	return date, ok
}
