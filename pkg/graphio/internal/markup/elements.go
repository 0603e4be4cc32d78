package markup

import (
	"bytes"
	"context"
	stdxml "encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"
	"unsafe"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
)

// An element is the start tag of an XML element. Names have no prefix, and values no escapes.
type element struct {
	name       string
	attributes [][2]string
}

func (e *element) attribute(name string) string {
	for _, a := range e.attributes {
		if a[0] == name {
			return a[1]
		}
	}
	return ""
}

// A handler is told of each element in turn.
type handler interface {
	start(e *element) error
	// end is given the text that follows the element's start tag, or its last child's.
	end(name, text string) error
}

var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([\w-]+)`)
})

// readDocument takes XML of about size bytes into memory as UTF-8. Text that is
// not UTF-8 as it comes is in the encoding that it declares.
func readDocument(r io.Reader, size int64) ([]byte, error) {
	document, err := source.ReadAll(r, size)
	if err != nil {
		return nil, err
	}
	failure := scan.CheckEncoding(document)
	if declared := declaration().FindSubmatch(document); failure != nil && declared != nil {
		if text, unknown := scan.NewText(bytes.NewReader(document), string(declared[1])); unknown == nil {
			if document, err = source.ReadAll(text.Rest(), size); err != nil {
				return nil, err
			}
			failure = scan.CheckEncoding(document)
		}
	}
	if failure != nil {
		return nil, &scan.Error{Unit: "line", Line: failure.Line, Err: failure.Err}
	}
	return document, nil
}

// A walker hands the elements of a document to a handler, and checks that they nest. Its lexer
// is several times faster than encoding/xml, since its tokens are views of the document.
type walker struct {
	handler
	lexer   *xml.Lexer
	open    []string // the elements that the walker is in
	current element
	inTag   bool // whether the start tag of current is still to be closed
	text    []byte
}

// cancelInterval is how many tokens are read between two looks at the context: about a millisecond's worth.
const cancelInterval = 1 << 14

func walk(ctx context.Context, document []byte, h handler) error {
	input := parse.NewInputBytes(document)
	w := &walker{handler: h, lexer: xml.NewLexer(input)}
	for tokens := 0; ; tokens++ {
		kind, token := w.lexer.Next()
		var err error
		switch {
		case kind == xml.ErrorToken && len(w.open) == 0:
			return nil
		case kind == xml.ErrorToken, kind == xml.EndTagToken && token[len(token)-1] != '>':
			err = source.Damaged(io.ErrUnexpectedEOF)
		case len(token) > scan.MaxLine:
			err = &fault.TooLargeError{What: "bytes in a tag or a text", Limit: scan.MaxLine}
		default:
			err = w.take(kind)
		}
		if err == nil && tokens%cancelInterval == 0 {
			err = ctx.Err()
		}
		if err != nil {
			return &scan.Error{Unit: "line", Line: 1 + scan.LineEnds(document[:input.Offset()]), Err: err}
		}
	}
}

func (w *walker) take(kind xml.TokenType) error {
	switch text := w.lexer.Text(); kind {
	case xml.StartTagToken:
		if len(w.open) == maxDepth {
			return errDeep
		}
		w.current = element{localName(text), w.current.attributes[:0]}
		w.open, w.text, w.inTag = append(w.open, w.current.name), w.text[:0], true
	case xml.AttributeToken:
		if len(w.current.attributes) == scan.MaxFields {
			return scan.ErrManyFields
		}
		value := w.lexer.AttrVal()
		if n := len(value); n > 1 && (value[0] == '"' || value[0] == '\'') {
			value = value[1 : n-1]
		}
		value, err := unescape(value)
		w.current.attributes = append(w.current.attributes, [2]string{localName(text), view(value)})
		return err
	case xml.StartTagCloseToken, xml.StartTagCloseVoidToken, xml.StartTagClosePIToken:
		return w.endTag(kind)
	case xml.EndTagToken:
		return w.close(localName(text))
	case xml.TextToken:
		text, err := unescape(text)
		w.text = append(w.text, text...)
		return err
	case xml.CDATAToken:
		w.text = append(w.text, text...)
	}
	return nil
}

// endTag takes the >, /> or ?> that ends a start tag or a processing instruction. The lexer accepts any for either.
func (w *walker) endTag(kind xml.TokenType) error {
	if w.inTag == (kind == xml.StartTagClosePIToken) {
		return source.Damaged(errors.New("a tag starts with <? or ends in ?>, but not both"))
	}
	if !w.inTag {
		return nil
	}
	w.inTag = false
	if err := w.start(&w.current); err != nil || kind == xml.StartTagCloseToken {
		return err
	}
	return w.close(w.current.name)
}

func (w *walker) close(name string) error {
	last := len(w.open) - 1
	if last < 0 || w.open[last] != name {
		return source.Damaged(fmt.Errorf("the end tag %s closes no element", phrase.Quote(name)))
	}
	w.open = w.open[:last]
	return w.end(name, view(w.text))
}

// view is text as a string, with no copy. It lasts as long as the bytes do not change.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

func localName(name []byte) string { return view(name[bytes.IndexByte(name, ':')+1:]) }

// unescape replaces references such as &amp; and &#10;. It refuses those that a document declares for itself.
func unescape(text []byte) ([]byte, error) {
	if bytes.IndexByte(text, '&') < 0 {
		return text, nil
	}
	token, err := stdxml.NewDecoder(bytes.NewReader(bytes.ReplaceAll(text, []byte("<"), []byte("&lt;")))).RawToken()
	if syntax, ok := errors.AsType[*stdxml.SyntaxError](err); ok {
		return nil, source.Damaged(fmt.Errorf("%.80q", syntax.Msg))
	}
	unescaped, _ := token.(stdxml.CharData)
	return unescaped, err
}
