use encoding_rs::EUC_KR;

use crate::sgf::Collection;

const GIB: &str = r"\HS
\[GAMEWHITENAME=바둑을 사랑하는 사람 (3단)\]
\[GAMEBLACKNAME=a]b (1K)\]
\[GAMEINFOMAIN=GBKIND:0,GRLT:1,ZIPSU:115,DUM:0,GONGJE:5,TCNT:3\]
\[GAMETAG=S0,G5,W1,Z115,C2015:08:29:22:56,I:x\]
\HE
\GS
2 1 0
INI 0 1 3 &4
STO 0 2 2 16 13
SKI 0 3
STO 0 4 2 0 18
\GE
";
const NGF: &str = "Rated game\n13\nann      7D*\nbo  5K\n\n0\n0\n6\n20170316 [09:51]\n5\n\
                   Black wins by 2.5!\n3\nPMABBKEEK\nPMACWAAAA\nPMADBBNNB\n";

fn as_sgf(bytes: &[u8]) -> Result<String, String> {
    let tree = Collection::parse(bytes).map_err(|error| error.to_string())?;
    Ok(tree
        .to_string()
        .replace('\n', "")
        .replace("(;GM[1]FF[4]CA[UTF-8]", "")
        .replace("RU[Japanese]", ""))
}

#[test]
fn korean_records_become_sgf_however_they_were_saved() {
    let from_gib = r"SZ[19]PW[바둑을 사랑하는 사람]WR[3단]PB[a\]b]BR[1K]KM[0.5]RE[W+11.5]DT[2015-08-29]HA[3]AB[dp][pd][dd];W[qn];B[];W[as])";
    let from_ngf = "SZ[13]KM[6.5]PW[ann]WR[7D]PB[bo]BR[5K]DT[2017-03-16]RE[B+2.5];B[jd];W[];B[am])";
    for (text, expected) in [(GIB, from_gib), (NGF, from_ngf)] {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let windows = EUC_KR.encode(&text.replace('\n', "\r\n")).0.into_owned();
        for bytes in [text.into(), text.replace('\n', "\r").into(), utf16, windows] {
            assert_eq!(as_sgf(&bytes).as_deref(), Ok(expected));
        }
    }
    let old = "GIcup\nGIa\nGIb\nGI\nGI\nGI2006-9-5\nGI19\nGI2\nGI0\nGI0\nGI1\nPMABWREER\nGI1\n";
    assert_eq!(as_sgf(old.as_bytes()).unwrap(), "SZ[19]KM[0]HA[2]AB[dp][pd];W[qd])");
}

#[test]
fn a_damaged_record_is_refused_with_its_cause() {
    for (text, cause) in [
        (GIB.replace("\\GE", ""), "cut off"),
        (GIB.replace("16 13", "19 13"), "line 10"),
        (GIB.replace("2 2 16", "2 0 16"), "line 10"),
        (GIB.replace("1 3 &4", "1 30 &4"), "handicap of 30"),
        (NGF.replace("PMADBBNNB\n", ""), "cut off"),
        (NGF.replace("PMADBBN", "PMADBBZ"), "line 15"),
        (NGF.replace("\n13\n", "\n25\n"), "board size"),
        ("PMABBKEEK".into(), "cut off"),
    ] {
        let found = as_sgf(text.as_bytes()).unwrap_err();
        assert!(found.contains(cause), "{found}");
    }
}

#[test]
fn a_gib_file_may_keep_its_terms_in_the_tag() {
    let gib = |header: &str, first: &str| {
        let text = format!("\\HS\n{header}\n\\HE\n\\GS\n{first}\n\\GE\n");
        as_sgf(text.as_bytes()).unwrap()
    };
    let tag = r"\[GAMETAG=S1,R2,D0,G5,W4,Z0,T30-3-1200,C2020-01-02-03-04,I:Gus\]";
    let expected = "SZ[19]KM[0.5]RE[W+R]DT[2020-01-02]HA[2]AB[dp][pd];W[qn])";
    assert_eq!(gib(tag, "STO 0 2 2 16 13"), expected);
    let zeros = format!("{tag}\n{}", r"\[GAMEINFOMAIN=GRLT:255,ZIPSU:0,GONGJE:0\]");
    assert_eq!(gib(&zeros, "INI 0 1 0 &4\nSTO 0 2 2 16 13"), expected);
    assert_eq!(gib(r"\[GAMETAG=S0,R0,G65,W0,Z35\]", "SKI 0 2"), "SZ[19]KM[6.5]RE[B+3.5];B[])");
}

const UGF: &str = "# saved\n\n[Header]\nVer=UGF3,200\nDate=2021/03/08,22:09:00\nRule=JPN\nSize=13\n\
    Hdcp=2,-5.50\nWinner=W,C\nCoordinateType=IGS\nPlayerB=やまだ たろう,7k,,\nPlayerW=Ben,5k,,\n\
    [Data]\nDD,B1,0,0\nJJ,B1,0,0\nCK,W1,1,0 '00:00:31\nYA,B1,2,0\nYZ,MK,3,0\n\
    [ReviewComment]\n.Comment,1\n[Data]\nwell played\n";

#[test]
fn pandanet_records_become_sgf() {
    let expected = "SZ[13]DT[2021-03-08]KM[-5.5]RE[W+R]PB[やまだ たろう]BR[7k]PW[Ben]WR[5k]HA[2]\
                    AB[dj][jd];W[cc];B[])";
    let windows = encoding_rs::SHIFT_JIS.encode(&UGF.replace('\n', "\r\n")).0.into_owned();
    for bytes in [UGF.as_bytes(), &windows] {
        assert_eq!(as_sgf(bytes).as_deref(), Ok(expected));
    }
    let read = |from, to| as_sgf(UGF.replace(from, to).as_bytes()).unwrap_or_else(|error| error);
    assert!(read("=IGS", "=JPN").ends_with("AB[dd][jj];W[ck];B[])"));
    assert!(read("DD,B1,0,0\nJJ,B1,0,0\n", "").contains("AB[dj][jd]"));
    assert!(read("=JPN", "=CHN").contains("RU[Chinese]"));
    assert!(read("CK,W1", "CS,W1").contains("line 16"));
    assert!(read("[Data]", "").contains("cut off"));
}
