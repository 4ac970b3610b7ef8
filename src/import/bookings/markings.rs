//! What a workbook shows of its rows that calamine does not give: which are hidden, struck out or merged.

use std::collections::{HashMap, HashSet};
use std::io::{BufReader, Cursor, Read};
use std::ops::Range;

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};

use super::ListError;
use super::sheet::Worksheet;

type Package<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;
type BySheet = HashMap<String, Markings>;

/// Of one sheet. Rows and columns count from 0.
#[derive(Default)]
pub(super) struct Markings {
    hidden: Vec<Range<usize>>,
    struck: Vec<(usize, usize)>,
    pub merged: Vec<Dimensions>,
}

impl Markings {
    pub fn apply(mut self, sheet: &mut Worksheet) -> Result<(), ListError> {
        self.hidden.sort_by_key(|rows| rows.start);
        for row in &mut sheet.rows {
            let next = self.hidden.partition_point(|rows| rows.start < row.number);
            row.is_hidden = self.hidden[..next].last().is_some_and(|rows| rows.contains(&(row.number - 1)));
        }
        for (row, column) in self.struck {
            if let Some(own) = sheet.row_mut(row) {
                own.struck.push(column);
            }
        }
        self.merged.iter().try_for_each(|cells| {
            sheet.merge_down((cells.start.0 as usize, cells.end.0 as usize), cells.start.1 as usize)
        })
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<BySheet, Box<dyn std::error::Error>> {
    if !bytes.starts_with(super::workbook::ZIP) {
        let mut file = cfb::CompoundFile::open(Cursor::new(bytes))?;
        let mut stream = Vec::new();
        let name = if file.exists("Workbook") { "Workbook" } else { "Book" };
        file.open_stream(name)?.read_to_end(&mut stream)?;
        return Ok(of_xls(&stream));
    }
    let mut package = Package::new(Cursor::new(bytes))?;
    Ok(if package.by_name("content.xml").is_ok() { of_ods(&mut package) } else { of_xlsx(&mut package) })
}

/// Calls `visit` with each opening tag of an XML document.
pub(super) fn each_tag(document: impl Read, mut visit: impl FnMut(&str, &BytesStart)) {
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(document)), Vec::new());
    while let Some(event) = xml.read_event_into(&mut buffer).ok().filter(|event| *event != Event::Eof) {
        if let Event::Start(tag) | Event::Empty(tag) = event {
            visit(tag.local_name().as_ref(), &tag);
        }
        buffer.clear();
    }
}

/// A part that is missing has no tags.
fn each_tag_of(package: &mut Package, part: &str, visit: impl FnMut(&str, &BytesStart)) {
    if let Ok(document) = package.by_name(part) {
        each_tag(document, visit);
    }
}

/// By its name without a prefix.
pub(super) fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let own = tag.attributes().flatten().find(|own| own.key.local_name().as_ref() == name)?;
    Some(quick_xml::escape::unescape(&own.value).ok()?.into_owned())
}

fn count(tag: &BytesStart, name: &str) -> usize {
    attribute(tag, name).and_then(|text| text.parse::<u32>().ok()).unwrap_or(1) as usize
}

fn of_xlsx(package: &mut Package) -> BySheet {
    let (mut parts, mut sheets) = (HashMap::new(), Vec::new());
    each_tag_of(package, "xl/_rels/workbook.xml.rels", |_, tag| {
        parts.extend(attribute(tag, "Id").zip(attribute(tag, "Target")))
    });
    each_tag_of(package, "xl/workbook.xml", |_, tag| sheets.extend(attribute(tag, "name").zip(attribute(tag, "id"))));
    let mut all = BySheet::new();
    for (name, id) in sheets {
        let Some(target) = parts.remove(&id) else { continue };
        let (markings, mut row) = (all.entry(name).or_default(), 0);
        each_tag_of(package, &target.strip_prefix('/').map_or(format!("xl/{target}"), Into::into), |name, tag| {
            if name == "row" {
                row = attribute(tag, "r")
                    .and_then(|number| number.parse::<u32>().ok())
                    .map_or(row + 1, |number| number.max(1) as usize);
                markings
                    .hidden
                    .extend(matches!(attribute(tag, "hidden").as_deref(), Some("1" | "true")).then(|| row - 1..row));
            }
        });
    }
    all
}

fn of_ods(package: &mut Package) -> BySheet {
    let (mut all, mut sheet) = (BySheet::new(), String::new());
    let (mut struck_styles, mut style) = (HashSet::new(), None);
    let (mut rows, mut columns) = (0..0, 0..0);
    each_tag_of(package, "content.xml", |name, tag| match name {
        "style" => style = attribute(tag, "name"),
        "text-properties" if attribute(tag, "text-line-through-style").is_some_and(|line| line != "none") => {
            struck_styles.extend(style.clone())
        }
        "table" => (sheet, rows) = (attribute(tag, "name").unwrap_or_default(), 0..0),
        "table-row" => {
            (rows, columns) = (rows.end..rows.end + count(tag, "number-rows-repeated"), 0..0);
            if attribute(tag, "visibility").is_some_and(|visibility| visibility != "visible") {
                all.entry(sheet.clone()).or_default().hidden.push(rows.clone());
            }
        }
        "table-cell" | "covered-table-cell" => {
            columns = columns.end..columns.end + count(tag, "number-columns-repeated");
            if attribute(tag, "style-name").is_some_and(|style| struck_styles.contains(&style)) {
                all.entry(sheet.clone()).or_default().struck.push((rows.start, columns.start));
            }
            if let spanned @ 2.. = count(tag, "number-rows-spanned") {
                let cell = |row: usize| (row as u32, columns.start as u32);
                let merged = Dimensions::new(cell(rows.start), cell(rows.start + spanned - 1));
                all.entry(sheet.clone()).or_default().merged.push(merged);
            }
        }
        _ => {}
    });
    all
}

/// The records of a BIFF stream, each as its kind, its place and its data.
fn records(stream: &[u8]) -> impl Iterator<Item = (u16, usize, &[u8])> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (start, head) = (next, stream.get(next..next + 4)?);
        next += 4 + usize::from(word(head, 2));
        Some((word(head, 0), start, stream.get(start + 4..next)?))
    })
}

fn word(data: &[u8], at: usize) -> u16 {
    data.get(at..at + 2).map_or(0, |bytes| u16::from_le_bytes([bytes[0], bytes[1]]))
}

/// The record numbers and their layouts are those of [MS-XLS].
fn of_xls(stream: &[u8]) -> BySheet {
    const FONT: u16 = 0x31;
    const SHEET_NAME: u16 = 0x85;
    const CELL_STYLE: u16 = 0xE0;
    const TEXT_CELL: u16 = 0xFD;
    const NUMBER_CELL: u16 = 0x203;
    const ROW: u16 = 0x208;
    const SHORT_NUMBER_CELL: u16 = 0x27E;
    let (mut all, mut names, mut sheet) = (BySheet::new(), HashMap::new(), String::new());
    let (mut struck_fonts, mut struck_styles) = (Vec::new(), Vec::new());
    for (kind, place, data) in records(stream) {
        sheet = names.remove(&place).unwrap_or(sheet);
        let row = usize::from(word(data, 0));
        match kind {
            FONT => struck_fonts.push(word(data, 2) & 0x08 != 0),
            // No font has the number 4.
            CELL_STYLE => struck_styles.push(struck_fonts.get(row - usize::from(row > 4)) == Some(&true)),
            SHEET_NAME if data.len() > 8 => {
                let is_wide = data[7] & 1 != 0;
                let name = if is_wide {
                    encoding_rs::UTF_16LE.decode(&data[8..]).0
                } else {
                    encoding_rs::mem::decode_latin1(&data[8..])
                };
                names.insert(row + (usize::from(word(data, 2)) << 16), name.into_owned());
            }
            ROW if word(data, 12) & 0x20 != 0 => all.entry(sheet.clone()).or_default().hidden.push(row..row + 1),
            TEXT_CELL | NUMBER_CELL | SHORT_NUMBER_CELL
                if struck_styles.get(usize::from(word(data, 4))) == Some(&true) =>
            {
                all.entry(sheet.clone()).or_default().struck.push((row, word(data, 2).into()));
            }
            _ => {}
        }
    }
    all
}
