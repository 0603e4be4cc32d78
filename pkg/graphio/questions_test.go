package graphio

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/fault"
)

// advised returns the options with the settings that an error advises first, as far as the given option.
func advised(t *testing.T, options Options, err error, last string) Options {
	t.Helper()
	var settings []fault.Setting
	fault.Spell(err, func(s fault.Setting) string {
		settings = append(settings, s)
		return ""
	})
	for _, s := range settings {
		field := reflect.ValueOf(&options).Elem().FieldByName(s.Option)
		if yes, isBool := s.Value.(bool); isBool && field.Kind() == reflect.String {
			s.Value = map[bool]Choice{true: Yes, false: No}[yes]
		}
		field.Set(reflect.ValueOf(s.Value).Convert(field.Type()))
		if s.Option == last {
			return options
		}
	}
	t.Fatalf("%v does not advise %s", err, last)
	return options
}

func TestWhatAnErrorSuggestsReadsTheFile(t *testing.T) {
	for _, c := range []struct{ name, file, last, want string }{
		{"an attribute second", "compound\tclass\tgene_id\tlength\nc1\tacid\tg1\t10\nc1\tbase\tg2\t20\nc2\tacid\tg1\t10\n",
			"Columns", "c1 g1; c1 g2; c2 g1"},
		{"orders", "order_id,client_id,sku,qty\n1,7,tv,1\n1,7,box,2\n2,8,tv,1\n3,7,tv,1\n", "Columns", "7 tv 2; 7 box 2; 8 tv"},
		{"two names for a side", "userId,movieId,tag,timestamp\n1,5,fun,9\n2,5,fun,9\n1,6,fun,9\n", "Columns", "1 5; 1 6; 2 5"},
		{"an event is no item", "user,event,sku\na,view,x\na,buy,y\nb,view,x\n", "Columns", "a x; a y; b x"},
		{"a field sheet", ",year,PLOT,N_OBS,FLOWER_NAME,GUEST_NAME\n4,9,p,3,f,b\n5,9,p,1,g,b\n6,9,p,2,f,m\n",
			"Columns", "f b 3; f m 2; g b"},
		{"an age is no weight", "firm,director,age\nf,ann,61\nf,bo,43\ng,ann,61\n", "Columns", "f ann; f bo; g ann"},
		{"an id is no weight", "ticket,wer,shop_id\n1,a,7\n2,a,8\n3,b,7\n4,b,8\n", "Columns", "a 7; a 8; b 7; b 8"},
		{"four columns", "a,x,2,good\na,y,3,\nb,x,4,bad\n", "Columns", "a x 2; a y 3; b x 4"},
		{"an unusual header over text", "wer,wie,was\na,so,x\na,so,y\nb,so,x\nb,so,y\n", "Columns", "a x; a y; b x; b y"},
		{"a shop's log", "Invoice,StockCode,Quantity,CustomerID\n1,p,2,7.0\n1,q,1,7.0\n2,p,5,\n3,q,-1,7.0\n4,p,1,8.0\n",
			"SkipBadRows", "7.0 p 2; 8.0 p"},
		{"authors", "Authors,Title,Year\nAl; Bo,One,2020\nBo; Cy,Two; or not,2021\nAl;Cy,Three,2021\nAl; Di,Four,2022\n",
			"Separate", "Al One; Al Three; Al Four; Bo One; Bo Two; or not; Cy Two; or not; Cy Three; Di Four"},
		{"a bibliography", "Authors,Title,ISBN,Page count,Author Keywords,Link\nAl; Bo,One,,5,p; q,u\nBo; Cy,Two,,7,q; r,v\n",
			"Separate", "Al One; Bo One; Bo Two; Cy Two"},
		{"a time of day", "2016-10-30,09:58:11,7,tea\n2016-10-30,10:05:34,8,tea\n2016-10-30,10:05:35,8,jam\n",
			"Columns", "7 tea; 8 tea; 8 jam"},
		{"Python's lists", "film,actor\nx,\"['a', 'b']\"\ny,\"['b', 'c']\"\n", "Separate", "a x; b x; b y; c y"},
		{"a header apart", "wer,was\na,x\na,y\nb,x\n", "Header", "a x; a y; b x"},
		{"a header over codes", "wer,was\na1,p\na2,q\na3,r\na4,s\na5,t\na6,u\na7,v\na8,w\n", "Header",
			"a1 p; a2 q; a3 r; a4 s; a5 t; a6 u; a7 v; a8 w"},
		{"facts about films", "Title,Actors,Runtime,Votes,Revenue,Budget,Screens\nx,a; b,1,2,3,4,5\ny,b; c,6,7,8,9,1\n",
			"Separate", "a x; b x; b y; c y"},
		{"an edge apart", "9,9\n1,1\n1,2\n2,1\n", "Header", "9 9; 1 1; 1 2; 2 1"},
		{"counts above", "2\n3\n7\t5\t1\n7\t6\t2\n8\t5\t3\n", "SkipBadRows", "7 5; 7 6 2; 8 5 3"},
		{"no banner", "2 3 2\n1 1 7\n2 3 1\n", "Format", "1 1 7; 2 3; lone bottom 2"},
		{"NULL", "booking_id,offer_id\n1,7\n2,NULL\nNULL,8\n", "SkipBadRows", "1 7"},
		{"dislikes", "user,item,vote\na,x,1\na,y,-1\n", "Where", "a x"},
		{"returns", "user,item,quantity\na,x,1\na,x,-1\nb,x,3\nb,x,-1\nc,y,-2\n", "Net", "b x 2"},
		{"baskets", "tea,jam,egg\njam,egg\ntea\ntea,egg,rye,jam\n", "Format", "1 tea; 1 jam; 1 egg; 2 jam; 2 egg; 3 tea; 4 tea; 4 jam; 4 egg; 4 rye"},
		{"padded baskets", "p,q,r\nq,r,\np,,\n", "Format", "1 p; 1 q; 1 r; 2 q; 2 r; 3 p"},
		{"gene sets", "s\thttp://a\tg\nt\thttp://b\tg\th\nu\thttp://c\tg\th\ti\n", "Format", "s g; t g; t h; u g; u h; u i"},
		{"both directions", "Source,Target\na,x\nx,a\nb,x\nx,b\n", "Sides", "a x; b x"},
		{"either direction", "a,x\na,y\na,z\nx,b\nb,y\nb,z\nc,x\ny,c\nc,z\nd,x\nd,y\nd,z\n", "Sides",
			"a x; a y; a z; b x; b y; b z; c x; c y; c z; d x; d y; d z"},
		{"a matrix with NA", ",x,y\na,1,NA\nb,NaN,2\n", "Format", "a x; b y 2"},
		{"two networks", "*Network p\n*Vertices 2 1\n*Edges\n1 2\n*Network q\n*Vertices 3 1\n", "Sheet", "1 2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, _, err := Decode(t.Context(), strings.NewReader(c.file), none)
			if err == nil {
				t.Fatalf("it was read at once, as %s", spell(g))
			}
			options := advised(t, none, err, c.last)
			if got := outcome(t, c.file, options); !sameEdges(got, c.want) {
				t.Errorf("%v\n got %s\nwant %s", err, got, c.want)
			}
		})
	}
}

// sameEdges compares graphs that are spelled out, in any order.
func sameEdges(a, b string) bool {
	return slices.Equal(slices.Sorted(strings.SplitSeq(a, "; ")), slices.Sorted(strings.SplitSeq(b, "; ")))
}

func TestTheQuestionShowsEachColumn(t *testing.T) {
	const want = `
  column       distinct  example
  1 "drug"     2         "d1"
  2 "kind"     1         "enzyme"
  3 "protein"  3         "p1"`
	if got := outcome(t, "drug,kind,protein\nd1,enzyme,p1\nd1,enzyme,p2\nd2,enzyme,p3\n", none); !strings.HasSuffix(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestSafeGuesses(t *testing.T) {
	check(t, []readCase{
		{"one name for each side", "review_id,source,stars,user_id,business_id,useful\nr,web,4,a,x,9\n", none, "a x 4"},
		{"ids", "shelf_id,box_id\np,q\n", none, "p q"},
		{"a count third", "plant,pollinator,n\na,x,4\n", none, "a x 4"},
		{"a plural third", "user,item,orders\na,x,4\n", none, "a x 4"},
		{"an id third", "user,item,shop_id\na,x,4\n", none, "a x"},
		{"a number past three columns", "user,item,n,m\na,x,4,5\n", none, "a x"},
		{"many edges apart", "p,q\na,x\nb,y\nc,z\nc,w\n", none, "p q; a x; b y; c z; c w"},
		{"a weight shows an edge", "p,q,2\na,x,1\na,y,1\nb,x,1\n", none, "p q 2; a x; a y; b x"},
		{"exporters and importers", "from,to\nfr,de\nde,it\nit,fr\n", none, "fr de; de it; it fr"},
		{"surnames and initials", "author,paper\n\"Lee, A.\",x\n\"Wu, A.\",x\n", none, "Lee, A. x; Wu, A. x"},
	}...)
}

func TestMissingNames(t *testing.T) {
	for _, word := range []string{"NA", "NULL", "NaN", `\N`, "#N/A"} {
		for _, row := range []string{word + ",y", "b," + word} {
			file := "user,item\na,x\n" + row + "\n"
			want := "a x; " + strings.Replace(row, ",", " ", 1)
			check(t, []readCase{
				{row, file, none, `error: line 3…missing…KeepNA…top = "user", bottom = "item"`},
				{row + ", skipped", file, Options{SkipBadRows: true}, "a x"},
				{row + ", kept", file, Options{KeepNA: true}, want},
				{row + ", quoted", strings.Replace(file, word, `"`+word+`"`, 1), none, want},
			}...)
		}
	}
	check(t, []readCase{
		{"Namibia", "ZA,en\nNA,en\n", none, "ZA en; NA en"},
		{"not NULL too", "ZA,en\nNULL,en\n", none, "error: line 2…missing"},
		{"in a list", "a,x,NA\n", Options{Format: AdjacencyList}, "a x"},
	}...)
}

func TestAHintIsNeverOneThatWasGiven(t *testing.T) {
	for _, c := range []struct {
		file    string
		options Options
		not     string
	}{
		{",x,y\na,1,zz\nb,1,2\nc,1,2\n", Options{Format: Matrix}, "Unweighted"},
		{"a,x,1\nb,y,zz\n", Options{Unweighted: true, MinWeight: 1}, "Unweighted"},
		{"a,x\nb,\"y\n", Options{Quotes: Yes}, "Quotes"},
		{"a,x\nb,y,z\n", Options{Format: Edges}, "Format"},
		{"a\nb\n", Options{Delimiter: ","}, "Delimiter"},
		{"*Vertices 2 1\n1 \"a\n2 b\n", none, "Quotes"},
	} {
		if got := outcome(t, c.file, c.options); !strings.HasPrefix(got, "error") || strings.Contains(got, c.not) {
			t.Errorf("%q: got %s", c.file, got)
		}
	}
}

func TestAMatrixOfVotes(t *testing.T) {
	const file = "party,p,q,r,s,t\nleft,y,n,?,n,n\nleft,n,n,n,n,y\nright,n,y,n,n,n\nright,n,n,y,y,n\n"
	check(t, []readCase{
		{"advised", file, none, `error: Format: "matrix" Weigh: []string{"n=0", "y=1"}`},
		{"read", file, Options{Format: Matrix, Weigh: map[string]float64{"n": 0, "y": 1}}, "1 p; 2 t; 3 q; 4 r; 4 s"},
	}...)
}
