package fingerprint

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// checkCaptures refuses a call to Cached, at the given line, whose computation
// uses a local variable that the inputs do not settle: a function's argument or a
// loop's variable would change the result without changing the fingerprint.
func checkCaptures(positions *token.FileSet, file *ast.File, line int) error {
	var call *ast.CallExpr
	for node := range ast.Preorder(file) {
		if c, ok := node.(*ast.CallExpr); ok && len(c.Args) > 0 && positions.Position(c.Lparen).Line == line && names(c.Fun, "Cached") {
			call = c
		}
	}
	if call == nil {
		return nil
	}
	// Without the imports much fails to check, but local names still resolve.
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	pkg, _ := (&types.Config{Error: func(error) {}}).Check("main", positions, []*ast.File{file}, info)
	locals := func(within ...ast.Expr) (found []types.Object) {
		for _, expression := range within {
			for node := range ast.Preorder(expression) {
				name, _ := node.(*ast.Ident)
				if v, ok := info.Uses[name].(*types.Var); ok && !v.IsField() && v.Parent() != pkg.Scope() && (v.Pos() < expression.Pos() || v.Pos() > expression.End()) {
					found = append(found, v)
				}
			}
		}
		return found
	}
	sources := map[types.Object][]types.Object{} // what each assigned variable is made of
	for node := range ast.Preorder(file) {
		if assignment, ok := node.(*ast.AssignStmt); ok {
			for _, target := range assignment.Lhs {
				if name, ok := target.(*ast.Ident); ok && assignment.Tok == token.DEFINE && info.Defs[name] != nil {
					sources[info.Defs[name]] = locals(assignment.Rhs...)
				}
			}
		}
	}
	for node := range ast.Preorder(file) { // one that changes afterward is not settled by its first value
		var targets []ast.Expr
		switch change := node.(type) {
		case *ast.AssignStmt:
			targets = change.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{change.X}
		}
		for _, target := range targets {
			if changed := locals(target); len(changed) > 0 {
				delete(sources, changed[0])
			}
		}
	}
	inputs := locals(call.Args[1:]...)
	var settled func(types.Object) bool
	settled = func(v types.Object) bool {
		from, assigned := sources[v]
		return v.Name() == "ctx" || slices.Contains(inputs, v) || assigned && !slices.ContainsFunc(from, func(v types.Object) bool { return !settled(v) })
	}
	for _, v := range locals(call.Args[0]) {
		if !settled(v) {
			return fmt.Errorf("the cached result depends on %[1]s: pass it as an input, as in Cached(compute, %[1]s)", v.Name())
		}
	}
	return nil
}

func names(expression ast.Expr, wanted string) bool {
	if selector, ok := expression.(*ast.SelectorExpr); ok {
		expression = selector.Sel
	}
	name, ok := expression.(*ast.Ident)
	return ok && name.Name == wanted
}
