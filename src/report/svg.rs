use std::collections::BTreeMap;
use std::fmt::{Result, Write};

use askama::filters::{Escaper, Html};

use super::fonts::FAMILIES;
use super::sheet::{Colour, Fill, Hatch, Mark, Sheet};
use crate::geometry::Point;

/// The side of a hatch's tile, in millimetres.
const TILE: f64 = 2.6;

/// `prefix` keeps the ids of several drawings in one web page apart.
pub(super) fn document(sheet: &Sheet, prefix: &str) -> String {
    let mut svg = String::new();
    write(&mut svg, sheet, prefix).expect("writing to a string cannot fail");
    svg
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn write(svg: &mut String, sheet: &Sheet, prefix: &str) -> Result {
    let (Point { x: width, y: height }, families) = (sheet.size, FAMILIES.map(|name| format!("'{name}'")).join(","));
    writeln!(
        svg,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.2}mm" height="{height:.2}mm" viewBox="0 0 {width:.2} {height:.2}" font-family="{families},sans-serif" stroke-linejoin="round"><rect width="{width:.2}" height="{height:.2}" fill="#fff"/>"##
    )?;
    let mut patterns = BTreeMap::<Fill, usize>::new();
    for (_, mark) in &sheet.marks {
        match mark {
            Mark::Shape { paths, fill, pen } => {
                let paint = match fill {
                    None => "none".into(),
                    Some(Fill { colour, hatch: None }) => hex(*colour),
                    Some(fill @ Fill { colour, hatch: Some(hatch) }) => {
                        let next = patterns.len();
                        let id = *patterns.entry(*fill).or_insert(next);
                        if id == next {
                            pattern(svg, &format!("{prefix}h{id}"), *colour, *hatch)?;
                        }
                        format!("url(#{prefix}h{id})")
                    }
                };
                write!(svg, r#"<path fill="{paint}""#)?;
                if let Some(pen) = pen {
                    let dashes = if pen.dashed { r#" stroke-dasharray="1.2 0.8""# } else { "" };
                    write!(svg, r#" stroke="{}" stroke-width="{}"{dashes}"#, hex(pen.colour), pen.width)?;
                }
                svg.push_str(r#" d=""#);
                paths.iter().try_for_each(|path| path_data(svg, path))?;
                svg.push_str("\"/>\n");
            }
            Mark::Text { at, text, font } => {
                let (weight, colour) = (if font.bold { r#" font-weight="bold""# } else { "" }, hex(font.colour));
                write!(
                    svg,
                    r#"<text x="{:.2}" y="{:.2}" font-size="{:.2}" fill="{colour}"{weight}>"#,
                    at.x, at.y, font.size
                )?;
                Html.write_escaped_str(&mut *svg, text)?;
                svg.push_str("</text>\n");
            }
        }
    }
    svg.write_str("</svg>\n")
}

fn path_data(svg: &mut String, path: &[Point]) -> Result {
    for (index, p) in path.iter().enumerate() {
        write!(svg, "{}{:.2} {:.2}", if index == 0 { 'M' } else { ' ' }, p.x, p.y)?;
    }
    svg.write_str(if path.len() > 2 { "Z" } else { "" })
}

/// The lines are drawn in a tile ten units square.
fn pattern(svg: &mut String, id: &str, ground: Colour, (hatch, ink): (Hatch, Colour)) -> Result {
    const RISING: &str = "M-1 6L6-1M4 11L11 4";
    const FALLING: &str = "M-1 4L6 11M4-1L11 6";
    let (lines, width) = match hatch {
        Hatch::Rising => (RISING.into(), 0.5),
        Hatch::Falling => (FALLING.into(), 0.5),
        Hatch::Crossed => (format!("{RISING}{FALLING}"), 0.4),
        Hatch::Upright => ("M2.5-1V11M7.5-1V11".into(), 0.45),
        Hatch::Level => ("M-1 2.5H11M-1 7.5H11".into(), 0.45),
        Hatch::Squared => ("M5-1V11M-1 5H11".into(), 0.45),
        Hatch::Dots => ("M2 2.5h1.1M7 7.5h1.1".into(), 1.1),
    };
    writeln!(
        svg,
        r#"<pattern id="{id}" patternUnits="userSpaceOnUse" width="{TILE}" height="{TILE}" viewBox="0 0 10 10"><rect x="-1" y="-1" width="12" height="12" fill="{}"/><path d="{lines}" stroke="{}" stroke-width="{width}" fill="none"/></pattern>"#,
        hex(ground),
        hex(ink)
    )
}
