package fingerprint

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"maps"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"

	"github.com/twomode-go/twomode/internal/version"
)

// putCode writes the declaration around a line of a file, the one that holds
// compute, the init functions, all that those name in turn, and the files that
// their strings name. GoNB writes a notebook's declarations to one file, but each
// cell adds some and has its own main, so the whole would never match another cell's.
func putCode(digest io.Writer, path string, line int, compute any) error {
	source, err := os.ReadFile(path)
	if err != nil {
		put(digest, path, line)
		program, err := version.Program()
		put(digest, program)
		return err
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, source, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	if err := checkCaptures(positions, file, line); err != nil {
		return err
	}
	text := func(node ast.Node) string {
		return string(source[positions.Position(node.Pos()).Offset:positions.Position(node.End()).Offset])
	}
	declared := declarations(file)
	reached, literals := map[string]bool{}, map[string]bool{}
	var reach func(ast.Node) bool
	reach = func(node ast.Node) bool {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value) // the parser has checked it
			literals[text] = true
		}
		if name, ok := node.(*ast.Ident); ok {
			for _, declaration := range declared[name.Name] {
				if !reached[text(declaration)] {
					reached[text(declaration)] = true
					ast.Inspect(declaration, reach)
				}
			}
		}
		return true
	}
	reach(ast.NewIdent("init"))

	function := runtime.FuncForPC(reflect.ValueOf(compute).Pointer())
	computePath, computeLine := function.FileLine(function.Entry())
	lines := []int{line, computeLine}
	if computePath != path {
		put(digest, function.Name())
		lines = lines[:1]
	}
	for _, line := range lines {
		for _, name := range slices.Sorted(maps.Keys(declared)) {
			for _, node := range declared[name] {
				first, last := positions.Position(node.Pos()).Line, positions.Position(node.End()).Line
				if first <= line && line <= last {
					put(digest, name, line-first)
					reach(ast.NewIdent(name))
				}
			}
		}
	}
	put(digest, slices.Sorted(maps.Keys(reached)))
	return putValue(digest, reflect.ValueOf(literals), 0)
}

// declarations lists a file's top-level declarations by the names that lead to
// them. A method is reached through its type.
func declarations(file *ast.File) map[string][]ast.Node {
	declared := map[string][]ast.Node{}
	add := func(name string, node ast.Node) { declared[name] = append(declared[name], node) }
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			if d.Recv == nil {
				add(d.Name.Name, d)
				continue
			}
			for node := range ast.Preorder(d.Recv.List[0].Type) {
				if name, ok := node.(*ast.Ident); ok {
					add(name.Name, d)
				}
			}
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				switch s := spec.(type) {
				case *ast.ImportSpec:
					add(importName(s), s)
				case *ast.TypeSpec:
					add(s.Name.Name, s)
				case *ast.ValueSpec:
					for _, name := range s.Names {
						if d.Tok == token.CONST {
							add(name.Name, d) // iota depends on the whole block
						} else if name.Name != "_" {
							add(name.Name, s)
						}
					}
				}
			}
		}
	}
	return declared
}

var importedAs = regexp.MustCompile(`(\w+)(/v\d+)?"$`)

func importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	if match := importedAs.FindStringSubmatch(spec.Path.Value); match != nil {
		return match[1]
	}
	return "init"
}
