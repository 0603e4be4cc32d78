package dataset

import "path"

// github lists files in one folder of one commit.
func github(repository, commit, folder string, files ...file) []source {
	sources := make([]source, len(files))
	for i, f := range files {
		url := "https://raw.githubusercontent.com/" + path.Join(repository, commit, folder, f.name)
		sources[i] = source{url: url, files: []file{f}}
	}
	return sources
}

// mirrored is github for data whose terms allow copies. jsDelivr serves the same commit.
func mirrored(repository, commit, folder string, files ...file) []source {
	sources := github(repository, commit, folder, files...)
	for i, f := range files {
		url := "https://cdn.jsdelivr.net/gh/" + path.Join(repository+"@"+commit, folder, f.name)
		sources[i].mirror = []source{{url: url, files: []file{f}}}
	}
	return sources
}

var (
	dblpSources = github("clhchtcjj/BiNE", "c8a9827827002a4175a86ce0e95bdb15426abfec", "data/dblp",
		file{"rating_train.dat", "fc7277a0e4092bf113157353716bba859588329e121eb720a16f9e5618542a76"},
		file{"rating_test.dat", "f3fb34459d9d91e84a0884d180ecf4297571149389c0e3dffe15345d085b818e"},
	)
	wikipediaSources = github("clhchtcjj/BiNE", "c8a9827827002a4175a86ce0e95bdb15426abfec", "data/wiki",
		file{"rating_train.dat", "74c0dfb047408043f3da3d3db7c326789f1878c886eb284e0b5e73810e15aabb"},
		file{"ratindg_test.dat", "004f87572ba1566b8b98735b25c15eb8d23fd5f59920591732f11e0ea6dfd00f"},
		file{"case_train.dat", "31e4102dee32e8bf198716c86c8bfba07cde253df0964182130f7077ae1c8b8f"},
		file{"case_test.dat", "d0a38c92d75ab666810166807737c7e66f459410689349a7c344dd0313f127a6"},
	)
	gowallaSources = github("geon0325/LightGCNpp", "a394f79a7aceb8f485f6bcb549b4865fe83f1d49", "data/gowalla",
		file{"train.txt", "d47e01d060624f389956c0b2f89a1ed8c453ea158631cd2b5320c241f3e1a073"},
		file{"valid.txt", "ddc22c1cd9a7d14fd5cd0c98b1473b614f4323038fef74ae0d28cc9c92a08ba2"},
		file{"test.txt", "099a2a73924e4b754dc6efd730d764f492321b53c38eb93298850c83acf57be3"},
	)
	pinterestSubsetSources = github("kangkang-yun/HMGCN", "bfbaf6f460103d610da1d434b9d6b1070060ab88", "data/pinterest",
		file{"train.txt", "28762ee724adc53f431e7c8f82e2c7617379025b880308d527d8d90308482c19"},
		file{"test.txt", "961c77ce6014109921a46a819ef99dd1ee3471aed970e88fd0bf8ba394c10de3"},
	)
	movieTweetingsSources = mirrored("RodolfoViana/MovieTweetings", "004a80f1b271e900eea5a5e4b8b7ac6111db8095",
		"snapshots/50K",
		file{"ratings.dat", "efa8e2f6535088630acf4ddb7a674fc13b952aaaac658df4acf73cb66f16c73a"},
		file{"movies.dat", "a37ce5e680f17cd0ca9e99c6b32aed70912b4f8cd2d64a5b3eba67ec1de026b6"},
	)
	lastfmSources = github("Yaliang/last.fm-recommender", "011da503e2553ab3d9a9979037cc3371fc178102",
		"hetrec2011-lastfm-2k",
		file{"user_artists.dat", "edbb24b56424eadec8fbe60f05037749360ea4bef7e51821ca96fb4b1c5b38dc"},
		file{"artists.dat", "08284fa8ec3914ed97500ca389316fb964a25c886225b5f65b3ff36ba17c22ba"},
	)
	condmatSources = mirrored("davebshow/projx", "22e1aebbe8b502efb4839dcc49f94fe542bf6b67",
		"data/opsahl-collaboration",
		file{"out.opsahl-collaboration", "82bd3ec7ca6c63729584cebe6f386555cab6e0595e180fd4d595b0a0106f1506"},
	)
	humanGEMSources = mirrored("SysBioChalmers/Human-GEM", "022ed5c2c971e27f739e149c4bbe1328de38337f", "model",
		file{"Human-GEM.txt", "921f87377b323556ef7ecfcdbbc5b986bc854b3be6a44e92738ba2379deef04d"},
	)
	openFlightsSources = mirrored("jpatokal/openflights", "5a0360255a5a2ff2b9f1e9cb199716da68a8a33f", "data",
		file{"routes.dat", "bd373706238134f619c624c606dccc74c05c2582a977c489c81de501735f2390"},
		file{"airlines.dat", "39be1a432e8b04ebc12860c29281c974a9cb52169c82b2456a835d66ab1548a1"},
		file{"airports.dat", "9387cdb38df5bd664da823f8ccb69fdd9b33a1888f5b7cca09c34a3cd9ff59f9"},
	)
	filmSources = mirrored("prust/wikipedia-movie-data", "91ae721d3672e8ef4f15b213c763a634250ef61a", "", filmDecades...)
	filmDecades = []file{
		{"movies-1900s.json", "5a42dfc3ff83ab30e3982f93f1164114b41e99e73c632c2321a87772959793e5"},
		{"movies-1910s.json", "4672fe20aeddfe1c52464efc804ee3091f9e4b5fd385401ff0ce48cf8d367573"},
		{"movies-1920s.json", "cb892518d2ffda4f2f11a0bd56f28b102fd0d47e5ae1ba2b2e4cb4e964f8127a"},
		{"movies-1930s.json", "b2ffc5608cbeff231408433ad43f873d422b914bebdf408ebe18427c09a9dcb2"},
		{"movies-1940s.json", "b4d96fc8b7c36f406e489b6fc017de03dd6a10f4c89a84d2a2a46af74e8b49a3"},
		{"movies-1950s.json", "8f566bfec734e93f19f688598e82239556401bde63c226510d71190b30855298"},
		{"movies-1960s.json", "a2450179f0744c07960a7840b9a86b5e0d733f7c0136a4ebcb804a63de9dc0a1"},
		{"movies-1970s.json", "f9abef01840fc70afd148906c7985fa5548ab1f473520dfa6623a3a397bc4ce3"},
		{"movies-1980s.json", "21d0f3c203f77169bb6508225aad4740816a3d7efd9e3bac82e3b812d0569672"},
		{"movies-1990s.json", "facf24e3297937022285d064cc069e8bbe02581c3248a87f0b377c045b4fb61d"},
		{"movies-2000s.json", "66140e41fe6c79cbb325b6566f156e27fe032a42175f224dfff1b71aa9630207"},
		{"movies-2010s.json", "e218edfdd8453cdd938fcb8b07b6b177474b3b18361e3422fdd6480d7e3bf9f9"},
		{"movies-2020s.json", "505f0f56ecdca7a2643fb3a811399b885f837e2cbfa9ee95a24b9018073e3eb3"},
	}
	movieLensSources = []source{{
		url:     "https://files.grouplens.org/datasets/movielens/ml-latest-small.zip",
		archive: zipArchive,
		files: []file{
			{"ratings.csv", "aa289ca83157595d0df6aea1be6a4ded676ddc4385472e8313a8ed9805352646"},
			{"movies.csv", "5a5f32dd9bb3797b8e728a1b98958789d2b13f294a69fdfbc5727f8a9611aa07"},
		},
		// The same files with LF line ends, beside GroupLens's README, whose terms allow the copy.
		mirror: github("smanihwr/ml-latest-small", "ba3cd91761e54faa64483456b619d1a1f4d70971", "",
			file{"ratings.csv", "80da8b3393dae325bbba5a31f291a6ba55d8d4f4396de3c456f2c1635b1b70e8"},
			file{"movies.csv", "c47b783f23eb304413307e1bb05335e427737da20ec8d3c0e96335567dd5f3dc"},
		),
	}}
	hepThSources = []source{{
		url:   "https://snap.stanford.edu/data/" + abstractsFile,
		files: []file{{name: abstractsFile}},
	}}

	yelpSources = github("kuandeng/LightGCN", "b067ec05f16a24e0e1efe63cd82385f0c469af20", "Data/yelp2018",
		file{name: "train.txt"},
		file{"test.txt", "9cd9b37926cd1447a06625ffa7914527573fb097c10cb0bbdb1d1b8ded3742fe"},
	)
	pinterestSources = github("hexiangnan/neural_collaborative_filtering", "4aab159e81c44b062c091bdaed0ab54ac632371f",
		"Data",
		file{name: "pinterest-20.train.rating"},
		file{"pinterest-20.test.rating", "3a8a8f7eb8e21cc5928b8259dd2c265269ecfa219d92ba829249956aa293d732"},
	)
	movieLens10MSources = []source{{
		url:     "https://files.grouplens.org/datasets/movielens/ml-10m.zip",
		archive: zipArchive, archiveSum: "ce571fd55effeba0271552578f2648bd",
		files: []file{{name: "ratings.dat"}, {name: "movies.dat"}},
	}}
	lastfm360KSources = []source{{
		url:     "https://zenodo.org/api/records/6090214/files/lastfm-dataset-360K.tar.gz/content",
		archive: tarGzip, archiveSum: "635e6ed3fc873aa4ba33aba0ebce02b1",
		files: []file{{name: playsFile}},
	}}
)

const playsFile = "usersha1-artmbid-artname-plays.tsv"
