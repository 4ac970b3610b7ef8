//! A DXF file, read.

use std::borrow::Cow;
use std::collections::BTreeMap;

use dxf::enums::{AcadVersion, Units};
use encoding_rs::Encoding;
use itertools::Itertools;

use super::DrawingError;
use crate::import::guarded;

const MOST_BYTES: usize = 64 << 20;
/// The dxf crate takes over a kilobyte for each.
const MOST_RECORDS: usize = 600_000;
const BINARY: &[u8] = b"AutoCAD Binary DXF";
/// The dxf crate drops these without a word.
const UNREAD: [&str; 9] = [
    "HATCH",
    "MPOLYGON",
    "MESH",
    "ACAD_TABLE",
    "MULTILEADER",
    "MLEADER",
    "PLANESURFACE",
    "EXTRUDEDSURFACE",
    "POINTCLOUD",
];

pub struct Drawing {
    pub(super) dxf: dxf::Drawing,
    /// By type.
    pub(super) unread: BTreeMap<String, usize>,
    /// The dxf crate takes each byte of a binary file's text for a letter, so that is still to be decoded.
    raw_text: Option<&'static Encoding>,
}

impl Drawing {
    pub fn read(bytes: &[u8]) -> Result<Self, DrawingError> {
        if bytes.len() > MOST_BYTES {
            return Err(DrawingError::TooLarge("64 MB a drawing"));
        }
        if bytes.trim_ascii().is_empty() {
            return Err(DrawingError::Unreadable("it is empty".into()));
        }
        if bytes.starts_with(b"AC10") {
            return Err(DrawingError::Unreadable("it is a DWG file; save it as DXF".into()));
        }
        // Text has a word on each line, and binary ends each with a zero.
        let is_binary = bytes.starts_with(BINARY);
        let words = || bytes.split(move |&byte| byte == if is_binary { 0 } else { b'\n' }).map(<[u8]>::trim_ascii);
        let is_type = |word: &[u8]| {
            word.len() > 2
                && word.iter().all(|&byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
        };
        let records = || {
            words().tuple_windows().filter(|&(code, word)| {
                (code == b"0" || is_binary && code.len() < 9) && is_type(word) && !word[1].is_ascii_digit()
            })
        };
        if records().nth(MOST_RECORDS).is_some() {
            return Err(DrawingError::TooLarge("600,000 entities a drawing"));
        }

        let page = words().skip_while(|word| !word.ends_with(b"$DWGCODEPAGE")).take(4).find_map(|word| {
            let name = String::from_utf8_lossy(word).to_uppercase();
            codepage::to_encoding_no_replacement(name.split_once("ANSI_")?.1.parse().ok()?)
        });
        let encoding = page.unwrap_or(encoding_rs::WINDOWS_1252);
        // The dxf crate takes the spaces that pad a name for a part of it.
        let bytes = if is_binary {
            Cow::from(bytes)
        } else {
            words().flat_map(|word| [word, b"\n"]).flatten().copied().collect()
        };
        let dxf =
            guarded(|| dxf::Drawing::load_with_encoding(&mut &*bytes, encoding)).map_err(DrawingError::Unreadable)?;
        let raw_text =
            is_binary.then_some(if dxf.header.version >= AcadVersion::R2007 { encoding_rs::UTF_8 } else { encoding });
        let unread = records().filter_map(|(_, word)| UNREAD.iter().find(|name| name.as_bytes() == word));
        let unread = unread.counts().into_iter().map(|(name, count)| (name.to_string(), count)).collect();
        Ok(Self { dxf, unread, raw_text })
    }

    pub(super) fn decoded(&self, text: &str) -> String {
        let bytes: Option<Vec<u8>> = text.chars().map(|letter| u8::try_from(letter).ok()).collect();
        self.raw_text.zip(bytes).map_or(text.into(), |(encoding, bytes)| encoding.decode(&bytes).0.into())
    }

    /// The metres in one of its units, if it says.
    pub fn stated_unit(&self) -> Option<f64> {
        Some(match self.dxf.header.default_drawing_units {
            Units::Millimeters => 0.001,
            Units::Centimeters => 0.01,
            Units::Decimeters => 0.1,
            Units::Meters => 1.0,
            Units::Inches => 0.0254,
            Units::Feet => 0.3048,
            Units::Yards => 0.9144,
            _ => return None,
        })
    }
}
