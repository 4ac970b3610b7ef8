//! Tells deckplan's own documents from anyone else's files.

use std::io::{Cursor, Read};

/// What the documents that have a place for it name as their maker.
pub(super) const MAKER: &str = "deckplan";

/// How those start that have no such place.
const STARTS: [&str; 7] = [
    "\u{FEFF}Unit,Lot,Name,Load port,",
    "\u{FEFF}kind,number,rule,deck,",
    "\u{FEFF}Order,Move,Unit,",
    "\u{FEFF}Lot,Name,Ports,Deck,Hold,Was,",
    "{\n  \"verdict\": ",
    "{\n  \"differs\": ",
    super::dxf::FIRST_LINES,
];

fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

/// Whether deckplan wrote a file, and no other program has saved it since, as far as that can be told.
pub fn is_own_document(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(4_000)];
    match bytes {
        [b'P', b'K', ..] => is_own_workbook(bytes).unwrap_or(false),
        [b'%', b'P', b'D', b'F', ..] => {
            holds(bytes, &format!("<xmp:CreatorTool>{MAKER}<"))
                && !holds(bytes, "/Annots")
                && !holds(bytes, "/Producer")
        }
        [0x89, b'P', b'N', b'G', ..] => holds(head, &format!("Software\0{MAKER}")),
        [b'<', b's', b'v', b'g', ..] => holds(head, r#"'Ubuntu',sans-serif" stroke-linejoin="round"><rect "#),
        [b'<', ..] => holds(head, "<title>Overlap report · "),
        _ => STARTS.iter().any(|start| bytes.starts_with(start.as_bytes())),
    }
}

/// A spreadsheet that saves it keeps its author, but writes its own version.
fn is_own_workbook(bytes: &[u8]) -> Option<bool> {
    let mut package = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut says = |part: &str, text: &str| {
        let mut xml = String::new();
        package.by_name(part).ok()?.take(1 << 20).read_to_string(&mut xml).ok()?;
        Some(xml.contains(text))
    };
    Some(
        says("docProps/core.xml", &format!("<cp:lastModifiedBy>{MAKER}<"))?
            && says("docProps/app.xml", "<AppVersion>12.0000<")?,
    )
}
