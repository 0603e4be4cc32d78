package graphio

import (
	"fmt"
	"strings"
)

// ParseChoice reads yes or true, no or false, and "" for Detect.
func ParseChoice(answer string) (Choice, error) {
	choice, known := map[string]Choice{"": Detect, "yes": Yes, "true": Yes, "no": No, "false": No}[strings.ToLower(answer)]
	if !known {
		return Detect, fmt.Errorf(`%q is no answer: give "yes", "no", or "" to decide from the file`, answer)
	}
	return choice, nil
}
