//! A DXF file as records of numbered values. Only what deckplan uses is kept, so nothing else can refuse a file.

use encoding_rs::Encoding;
use glam::{DVec3, dvec3};
use itertools::{Either, Itertools};

use super::DrawingError;

const BINARY: &[u8] = b"AutoCAD Binary DXF\r\n\x1a\0";
const MOST_RECORDS: usize = 600_000;

/// An entity, a table entry or a header variable.
#[derive(Debug, Default)]
pub(super) struct Record {
    pub kind: String,
    /// Each with its group code, in the file's order. What could not be read is not a number.
    pub numbers: Vec<(u16, f64)>,
    texts: Vec<(u16, String)>,
}

impl Record {
    pub fn of_numbers(numbers: &[(u16, f64)]) -> Self {
        Self { numbers: numbers.to_vec(), ..Self::default() }
    }

    pub fn all(&self, code: u16) -> impl Iterator<Item = f64> {
        self.numbers.iter().filter(move |pair| pair.0 == code).map(|pair| pair.1)
    }

    pub fn number_or(&self, code: u16, usual: f64) -> f64 {
        self.all(code).next().unwrap_or(usual)
    }

    pub fn number(&self, code: u16) -> f64 {
        self.number_or(code, 0.0)
    }

    /// Whether any of these bits of its flags is set.
    pub fn has_flag(&self, bits: u32) -> bool {
        self.number(70) as u32 & bits != 0
    }

    /// By the code of its x.
    pub fn point(&self, code: u16) -> DVec3 {
        dvec3(self.number(code), self.number(code + 10), self.number(code + 20))
    }

    pub fn points(&self, code: u16) -> Vec<DVec3> {
        let heights = self.all(code + 20).chain(std::iter::repeat(0.0));
        self.all(code).zip(self.all(code + 10)).zip(heights).map(|((x, y), z)| dvec3(x, y, z)).collect()
    }

    /// The last with that code.
    pub fn text(&self, code: u16) -> &str {
        self.texts.iter().rfind(|pair| pair.0 == code).map_or("", |pair| &pair.1)
    }
}

enum Raw<'a> {
    Text(&'a [u8]),
    Number(f64),
}

type Pair<'a> = Result<(u16, Raw<'a>), String>;

fn text_pairs(bytes: &[u8]) -> impl Iterator<Item = Pair<'_>> {
    let ending = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines =
        bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start().split(move |&byte| byte == ending);
    lines.map(<[u8]>::trim_ascii).tuples().zip((1..).step_by(2)).map(|((code, value), line): (_, usize)| {
        let code = std::str::from_utf8(code).ok().and_then(|code| code.parse().ok());
        Ok((code.ok_or_else(|| format!("line {line} should hold a group code"))?, Raw::Text(value)))
    })
}

/// Up to R12 a code takes one byte, or three if it is large, and later two.
fn binary_pairs(mut bytes: &[u8]) -> impl Iterator<Item = Pair<'_>> {
    fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
        bytes.split_off(..N)?.try_into().ok()
    }
    let is_wide = bytes.starts_with(&[0, 0]);
    std::iter::from_fn(move || {
        let rest = &mut bytes;
        let short = if is_wide { 255 } else { take::<1>(rest)?[0] };
        let code = if short == 255 { u16::from_le_bytes(take(rest)?) } else { short.into() };
        let value = match code {
            10..=59 | 110..=149 | 210..=239 | 460..=469 | 1010..=1059 => Raw::Number(f64::from_le_bytes(take(rest)?)),
            290..=299 if is_wide => Raw::Number(take::<1>(rest)?[0].into()),
            60..=79 | 170..=179 | 270..=299 | 370..=389 | 400..=409 | 1060..=1070 => {
                Raw::Number(i16::from_le_bytes(take(rest)?).into())
            }
            90..=99 | 420..=429 | 440..=459 | 1071 => Raw::Number(i32::from_le_bytes(take(rest)?).into()),
            160..=169 => Raw::Number(i64::from_le_bytes(take(rest)?) as f64),
            310..=319 | 1004 => {
                let [length] = take(rest)?;
                Raw::Text(rest.split_off(..usize::from(length))?)
            }
            _ => {
                let length = rest.iter().position(|&byte| byte == 0)?;
                Raw::Text(rest.split_off(..=length)?[..length].trim_ascii())
            }
        };
        Some(Ok((code, value)))
    })
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Record>, DrawingError> {
    let pairs = match bytes.strip_prefix(BINARY) {
        Some(rest) => Either::Left(binary_pairs(rest)),
        None => Either::Right(text_pairs(bytes)),
    };
    let (mut records, mut encoding) = (Vec::<Record>::new(), encoding_rs::WINDOWS_1252);
    for pair in pairs {
        match (pair.map_err(DrawingError::Unreadable)?, records.last_mut()) {
            ((0, Raw::Text(b"EOF")), _) => return Ok(records),
            ((0 | 9, Raw::Text(kind)), _) => {
                records.push(Record { kind: String::from_utf8_lossy(kind).to_uppercase(), ..Record::default() })
            }
            ((code @ (1..=3 | 5 | 8 | 330), Raw::Text(text)), Some(record))
                if code != 1 && code != 3 || record.kind.starts_with(['$', 'B']) =>
            {
                let text = unescaped(&encoding.decode_without_bom_handling(text).0);
                encoding =
                    stated_encoding(&record.kind, &text).filter(|_| encoding != encoding_rs::UTF_8).unwrap_or(encoding);
                record.texts.push((code, text));
            }
            ((code @ (10..=99 | 210..=230), value), Some(record)) => record.numbers.push((
                code,
                match value {
                    Raw::Number(number) => number,
                    Raw::Text(text) => String::from_utf8_lossy(text).replace(',', ".").parse().unwrap_or(f64::NAN),
                },
            )),
            _ => {}
        }
        if records.len() > MOST_RECORDS {
            return Err(DrawingError::TooLarge("600,000 entities a drawing"));
        }
    }
    let is_whole = records.last().is_some_and(|last| last.kind == "ENDSEC")
        && records.iter().any(|record| record.text(2) == "ENTITIES");
    if is_whole { Ok(records) } else { Err(DrawingError::Unreadable("it is cut short".into())) }
}

/// From 2007 on, text is UTF-8 whatever the code page.
fn stated_encoding(variable: &str, value: &str) -> Option<&'static Encoding> {
    match variable {
        "$ACADVER" if value >= "AC1021" => Some(encoding_rs::UTF_8),
        "$DWGCODEPAGE" => {
            let number = value.to_uppercase().trim_start_matches("ANSI_").trim_start_matches("DOS").parse().ok();
            number
                .and_then(codepage::to_encoding_no_replacement)
                .or(Encoding::for_label_no_replacement(value.as_bytes()))
        }
        _ => None,
    }
}

/// Letters outside the code page are written as `\U+7532`.
fn unescaped(text: &str) -> String {
    let mut parts = text.split("\\U+");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |done, part| {
        match part.get(..4).and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?)) {
            Some(letter) => format!("{done}{letter}{}", &part[4..]),
            None => format!("{done}\\U+{part}"),
        }
    })
}
