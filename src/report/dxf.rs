//! A sheet as a layered DXF drawing, scaled so that its decks are their true size in metres.

use std::collections::BTreeMap;

use dxf::entities::{Entity, EntityType, Polyline, Text, Vertex};
use dxf::enums::AcadVersion;
use dxf::{Color, Drawing};
use itertools::Itertools;

use super::ExportError;
use super::sheet::{Layer, Mark, Sheet};
use crate::geometry::{Point, point};

/// A comment. R12 has no place for the units.
pub(super) const FIRST_LINES: &str = "999\r\nWritten by deckplan, in metres\r\n";
/// DXF gives the height of a capital, not of the em.
const CAPITAL_HEIGHT: f64 = 0.7;
/// In AutoCAD's index, for the cargo layers.
const CARGO_COLOURS: [u8; 6] = [150, 40, 110, 190, 50, 130];

pub(super) fn drawing(sheet: &Sheet) -> Result<Vec<u8>, ExportError> {
    let mut drawing = Drawing::new();
    // Later versions need handles, blocks and dictionaries that the dxf crate does not write.
    drawing.header.version = AcadVersion::R12;
    drawing.header.handles_enabled = false;
    let in_metres =
        |p: Point| (point(p.x, sheet.size.y - p.y) / sheet.scale).map(|metres| crate::wording::rounded(metres, 4));

    let mut layers = BTreeMap::new();
    for (layer, mark) in &sheet.marks {
        let count = layers.len();
        let name: &String = layers.entry(layer).or_insert_with(|| {
            let (name, colour) = name_and_colour(layer, count);
            if !drawing.layers().any(|other| other.name == name) {
                drawing.add_layer(dxf::tables::Layer {
                    name: name.clone(),
                    color: Color::from_index(colour),
                    ..Default::default()
                });
            }
            name
        });
        let add = |drawing: &mut Drawing, specific| {
            let mut entity = Entity::new(specific);
            entity.common.layer.clone_from(name);
            drawing.add_entity(entity);
        };
        match mark {
            // An area with no line of its own, such as the plating, is outlined by a later mark.
            Mark::Shape { pen: None, .. } if *layer == Layer::Deck => {}
            Mark::Shape { paths, .. } => {
                for path in paths {
                    let mut line = Polyline::default();
                    for Point { x, y } in path.iter().map(|&p| in_metres(p)) {
                        line.add_vertex(&mut drawing, Vertex::new(dxf::Point::new(x, y, 0.0)));
                    }
                    line.set_is_closed(path.len() > 2);
                    add(&mut drawing, EntityType::Polyline(line));
                }
            }
            Mark::Text { at, text, font } => add(
                &mut drawing,
                EntityType::Text(Text {
                    location: dxf::Point::new(in_metres(*at).x, in_metres(*at).y, 0.0),
                    text_height: font.size * CAPITAL_HEIGHT / sheet.scale,
                    value: plain_text(text),
                    ..Default::default()
                }),
            ),
        }
    }
    let mut bytes = Vec::new();
    drawing.save(&mut bytes).map_err(ExportError::of("DXF"))?;
    // The crate marks subclasses in its tables with code 100, which R12 does not have.
    let pairs = bytes.split_inclusive(|&byte| byte == b'\n').tuples().filter(|(code, _)| code.trim_ascii() != b"100");
    Ok(FIRST_LINES.bytes().chain(pairs.flat_map(|(code, value)| code.iter().chain(value).copied())).collect())
}

/// CAD programs read `%%` and `\U+` as the start of a code.
fn plain_text(text: &str) -> String {
    let text = if text.contains("%%") { text.replace('%', "%%%") } else { text.into() };
    text.replace("\\U+", "\\U+005CU+")
}

fn name_and_colour(layer: &Layer, count: usize) -> (String, u8) {
    let plain = |letter: char| if letter.is_alphanumeric() { letter } else { '_' };
    match layer {
        Layer::Cargo(entry) => {
            let entry: String = entry.to_uppercase().chars().take(25).map(plain).collect();
            (format!("CARGO_{entry}"), CARGO_COLOURS[count % CARGO_COLOURS.len()])
        }
        Layer::Findings => ("FINDINGS".into(), 1),
        Layer::Deck | Layer::Labels | Layer::Sheet => (format!("{layer:?}").to_uppercase(), 7),
        other => (format!("{other:?}").to_uppercase(), 8),
    }
}
