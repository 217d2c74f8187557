//go:build unix && released

package e2e

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

// This test does the job of apidiff, which does not fit here: it reports a type that has moved to
// another package and left an alias as a break, and it does not look at JSON tags.
func TestReleasedGoNamesAreKept(t *testing.T) {
	released := publicPackages(t, releasedTree(t))
	current := publicPackages(t, "../../..")
	names := exportedNames(released)
	describeNames(current, names).mustInclude(t, describeNames(released, names))
}

// publicPackages returns the packages of a tree that are neither internal nor commands, by path.
func publicPackages(t *testing.T, tree string) map[string]*types.Package {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.ImportPath}} {{.Name}} {{.Export}}", "./...")
	list.Dir = tree
	list.Stderr = t.Output()
	out, err := list.Output()
	kit.Must(t, err)

	exportFiles := map[string]string{}
	for line := range strings.Lines(string(out)) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
		path, name, file := fields[0], fields[1], fields[2]
		if name != "main" && file != "" && !strings.Contains(path+"/", "/internal/") {
			exportFiles[path] = file
		}
	}
	reader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exportFiles[path]) })
	packages := map[string]*types.Package{}
	for path := range exportFiles {
		packages[path], err = reader.Import(path)
		kit.Must(t, err)
	}
	return packages
}

type exportedName struct{ path, name string }

func (n exportedName) String() string { return n.path + "." + n.name }

// lookUp returns nil if the packages do not have the name.
func (n exportedName) lookUp(packages map[string]*types.Package) types.Object {
	if packages[n.path] == nil {
		return nil
	}
	return packages[n.path].Scope().Lookup(n.name)
}

func exportedNames(packages map[string]*types.Package) []exportedName {
	var names []exportedName
	for _, path := range slices.Sorted(maps.Keys(packages)) {
		for _, name := range packages[path].Scope().Names() {
			if token.IsExported(name) {
				names = append(names, exportedName{path, name})
			}
		}
	}
	return names
}

// goListing collects the facts about some exported names, and about every type that they lead to.
type goListing struct {
	facts
	// releasedNames gives a type the name by which a released program knows it, wherever it is declared.
	releasedNames map[*types.TypeName]string
	described     map[*types.TypeName]bool
}

func describeNames(packages map[string]*types.Package, names []exportedName) facts {
	listing := goListing{facts{}, map[*types.TypeName]string{}, map[*types.TypeName]bool{}}
	for _, name := range names {
		declared, isType := name.lookUp(packages).(*types.TypeName)
		if !isType {
			continue
		}
		named, isNamed := types.Unalias(declared.Type()).(*types.Named)
		if isNamed && listing.releasedNames[named.Obj()] == "" {
			listing.releasedNames[named.Obj()] = name.String()
		}
	}
	for _, name := range names {
		switch object := name.lookUp(packages).(type) {
		case *types.Const:
			listing.add("const %s %s = %s", name, listing.spell(object.Type()), object.Val().ExactString())
		case *types.Var:
			listing.add("var %s %s", name, listing.spell(object.Type()))
		case *types.Func:
			listing.add("func %s %s", name, listing.spell(object.Type()))
		case *types.TypeName:
			listing.add("type %s = %s", name, listing.spell(object.Type()))
		}
	}
	return listing.facts
}

// spell writes a type without aliases and without the names of parameters.
func (l goListing) spell(typ types.Type) string {
	switch typ := types.Unalias(typ).(type) {
	case *types.Named:
		return l.spellNamed(typ)
	case *types.Pointer:
		return "*" + l.spell(typ.Elem())
	case *types.Slice:
		return "[]" + l.spell(typ.Elem())
	case *types.Map:
		return "map[" + l.spell(typ.Key()) + "]" + l.spell(typ.Elem())
	case *types.Signature:
		return l.spellSignature(typ)
	case *types.Interface:
		// The methods make one fact, since a new method breaks every implementation.
		var methods []string
		for method := range typ.Methods() {
			methods = append(methods, method.Name()+" "+l.spell(method.Type()))
		}
		return "interface{" + strings.Join(methods, "; ") + "}"
	default:
		return typ.String()
	}
}

func (l goListing) spellSignature(signature *types.Signature) string {
	var parameters, results []string
	for parameter := range signature.Params().Variables() {
		parameters = append(parameters, l.spell(parameter.Type()))
	}
	if signature.Variadic() {
		parameters[len(parameters)-1] += "..."
	}
	for result := range signature.Results().Variables() {
		results = append(results, l.spell(result.Type()))
	}
	return "func(" + strings.Join(parameters, ", ") + ") (" + strings.Join(results, ", ") + ")"
}

// spellNamed also describes a type of this module, the first time that it meets it.
func (l goListing) spellNamed(named *types.Named) string {
	object := named.Obj()
	name := object.Name()
	if object.Pkg() != nil && strings.HasPrefix(object.Pkg().Path(), "whiteboard/") {
		if l.releasedNames[object] != "" {
			name = l.releasedNames[object]
		}
		if !l.described[object] {
			l.described[object] = true
			l.describeType(name, named.Origin())
		}
	} else if object.Pkg() != nil {
		name = object.Pkg().Path() + "." + name
	}
	for argument := range named.TypeArgs().Types() {
		name += "[" + l.spell(argument) + "]"
	}
	return name
}

func (l goListing) describeType(name string, named *types.Named) {
	if types.Comparable(named) && hasExportedContent(named) {
		l.add("type %s is comparable", name)
	}
	if fields, isStruct := named.Underlying().(*types.Struct); isStruct {
		l.add("type %s is a struct", name)
		l.describeFields(name, fields)
	} else {
		l.add("type %s is %s", name, l.spell(named.Underlying()))
	}
	l.describeMethods(name, named)
	l.describeMethods("*"+name, types.NewPointer(named))
}

// hasExportedContent is false for a handle such as a session, which programs hold only by its pointer.
func hasExportedContent(named *types.Named) bool {
	fields, isStruct := named.Underlying().(*types.Struct)
	return !isStruct || slices.ContainsFunc(slices.Collect(fields.Fields()), (*types.Var).Exported)
}

// describeFields lists the fields of an embedded struct as the outer type's own.
func (l goListing) describeFields(owner string, fields *types.Struct) {
	for i := range fields.NumFields() {
		field := fields.Field(i)
		key, options, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("json"), ",")
		if field.Exported() {
			l.add("field %s.%s %s", owner, field.Name(), l.spell(field.Type()))
		}
		if field.Exported() && key != "" {
			l.add("field %s.%s has the JSON key %s", owner, field.Name(), key)
			if !strings.Contains(options, "omit") {
				l.add("field %s.%s is never left out of JSON", owner, field.Name())
			}
		}
		if !field.Embedded() {
			continue
		}
		embedded := field.Type().Underlying()
		if pointer, isPointer := embedded.(*types.Pointer); isPointer {
			embedded = pointer.Elem().Underlying()
		}
		if inner, isStruct := embedded.(*types.Struct); isStruct {
			l.describeFields(owner, inner)
		}
	}
}

func (l goListing) describeMethods(receiver string, typ types.Type) {
	for method := range types.NewMethodSet(typ).Methods() {
		if method.Obj().Exported() {
			l.add("method (%s).%s %s", receiver, method.Obj().Name(), l.spell(method.Type()))
		}
	}
}
