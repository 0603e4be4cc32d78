package fingerprint

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A use is a local variable, with the fields and methods that are selected from it.
type use struct {
	variable types.Object
	path     string // such as "n.Graph"
}

// covers reports whether knowing u is enough to know other: n covers n.Graph, but not the reverse.
func (u use) covers(other use) bool {
	return u.variable == other.variable && strings.HasPrefix(other.path+".", u.path+".")
}

// A resolver finds the local variables of a file.
type resolver struct {
	info   *types.Info
	global *types.Scope
}

func newResolver(positions *token.FileSet, file *ast.File) resolver {
	// Without the imports much fails to check, but local names still resolve.
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	pkg, _ := (&types.Config{Error: func(error) {}}).Check("main", positions, []*ast.File{file}, info)
	return resolver{info, pkg.Scope()}
}

// local is the use that a node is as a whole, if it is one.
func (r resolver) local(node ast.Node) (use, bool) {
	switch n := node.(type) {
	case *ast.SelectorExpr:
		u, ok := r.local(n.X)
		return use{u.variable, u.path + "." + n.Sel.Name}, ok
	case *ast.Ident:
		if v, ok := r.info.Uses[n].(*types.Var); ok && !v.IsField() && v.Parent() != r.global {
			return use{v, n.Name}, true
		}
	}
	return use{}, false
}

// captured lists the uses, within expressions, of variables declared outside them.
func (r resolver) captured(expressions ...ast.Expr) (found []use) {
	for _, expression := range expressions {
		ast.Inspect(expression, func(node ast.Node) bool {
			u, ok := r.local(node)
			if ok && (u.variable.Pos() < expression.Pos() || u.variable.Pos() > expression.End()) {
				found = append(found, u)
			}
			return !ok
		})
	}
	return found
}

// sources says what each variable is made of, for those that keep the value that := gave them.
func (r resolver) sources(file *ast.File) map[types.Object][]use {
	sources := map[types.Object][]use{}
	for node := range ast.Preorder(file) { // a variable is declared before it is changed
		if assignment, ok := node.(*ast.AssignStmt); ok {
			for _, target := range assignment.Lhs {
				if name, ok := target.(*ast.Ident); ok && r.info.Defs[name] != nil {
					sources[r.info.Defs[name]] = r.captured(assignment.Rhs...)
				}
			}
		}
		for _, target := range changedBy(node) {
			if uses := r.captured(target); len(uses) > 0 {
				delete(sources, uses[0].variable)
			}
		}
	}
	return sources
}

// changedBy lists what a node may change. A method called for no result may change its receiver.
func changedBy(node ast.Node) []ast.Expr {
	switch n := node.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.UnaryExpr:
		if _, literal := n.X.(*ast.CompositeLit); n.Op == token.AND && !literal {
			return []ast.Expr{n.X}
		}
	case *ast.ExprStmt:
		if call, ok := n.X.(*ast.CallExpr); ok {
			if method, ok := call.Fun.(*ast.SelectorExpr); ok {
				if receiver, ok := method.X.(*ast.Ident); ok {
					return []ast.Expr{receiver}
				}
			}
		}
	}
	return nil
}

// checkCaptures refuses a call to Cached, at the given line, whose computation
// uses a local variable that the inputs do not settle: a function's argument or a
// loop's variable would change the result without changing the fingerprint.
func checkCaptures(positions *token.FileSet, file *ast.File, line int) error {
	var call *ast.CallExpr
	for node := range ast.Preorder(file) {
		c, ok := node.(*ast.CallExpr)
		if ok && len(c.Args) > 0 && positions.Position(c.Lparen).Line == line && isCached(c.Fun) {
			call = c
		}
	}
	if call == nil {
		return nil
	}
	r := newResolver(positions, file)
	sources := r.sources(file)
	var settled func(use) bool
	settled = func(u use) bool {
		given := slices.ContainsFunc(call.Args[1:], func(argument ast.Expr) bool {
			input, ok := r.local(argument)
			return ok && input.covers(u)
		})
		if given || u.variable.Name() == "ctx" {
			return true
		}
		from, unchanged := sources[u.variable]
		return unchanged && !slices.ContainsFunc(from, func(u use) bool { return !settled(u) })
	}
	for _, u := range r.captured(call.Args[0]) {
		if !settled(u) {
			const message = "the cached result depends on %[1]s: pass it as an input, as in Cached(compute, %[1]s)"
			return fmt.Errorf(message, u.variable.Name())
		}
	}
	return nil
}

func isCached(function ast.Expr) bool {
	switch f := function.(type) {
	case *ast.IndexExpr: // with its type given
		return isCached(f.X)
	case *ast.SelectorExpr:
		return isCached(f.Sel)
	case *ast.Ident:
		return f.Name == "Cached"
	}
	return false
}
