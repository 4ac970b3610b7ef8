//! A DXF file, read.

use std::collections::HashMap;

use super::DrawingError;
use super::records::{self, Record};

const MOST_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Drawing {
    /// Of the model space.
    pub(super) entities: Vec<Entity>,
    /// By their names in capitals.
    pub(super) blocks: HashMap<String, Block>,
    pub(super) layers: HashMap<String, Record>,
    /// What crops an insert, by the insert's handle.
    pub(super) clips: HashMap<String, Record>,
    units: u8,
}

pub(super) struct Entity {
    pub record: Record,
    /// Of a POLYLINE.
    pub vertices: Vec<Record>,
}

pub(super) struct Block {
    pub record: Record,
    pub entities: Vec<Entity>,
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
        let (mut drawing, mut section, mut block) = (Self::default(), String::new(), None::<Block>);
        let (mut owners, mut clips) = (HashMap::new(), Vec::new());
        for record in records::read(bytes)? {
            match (section.as_str(), record.kind.as_str()) {
                (_, "SECTION") => section = record.text(2).to_uppercase(),
                (_, "ENDSEC" | "SEQEND") => {}
                (_, "$INSUNITS") => drawing.units = record.number(70) as u8,
                ("TABLES", "LAYER") => drop(drawing.layers.insert(record.text(2).to_uppercase(), record)),
                ("OBJECTS", "DICTIONARY") => {
                    drop(owners.insert(record.text(5).to_owned(), record.text(330).to_owned()))
                }
                ("OBJECTS", "SPATIAL_FILTER") => clips.push(record),
                ("BLOCKS", "BLOCK") => block = Some(Block { record, entities: Vec::new() }),
                ("BLOCKS", "ENDBLK") => {
                    drawing.blocks.extend(block.take().map(|block| (block.record.text(2).to_uppercase(), block)))
                }
                ("BLOCKS", _) if let Some(block) = &mut block => add(&mut block.entities, record),
                ("ENTITIES", _) => add(&mut drawing.entities, record),
                _ => {}
            }
        }
        // A clip belongs to a dictionary, in another that belongs to the insert.
        let insert_of = |clip: &Record| owners.get(owners.get(clip.text(330))?).cloned();
        drawing.clips = clips.into_iter().filter_map(|clip| Some((insert_of(&clip)?, clip))).collect();
        drawing.entities.retain(|entity| entity.record.number(67) == 0.0);
        Ok(drawing)
    }

    /// The metres in one of its units, if it says.
    pub fn stated_unit(&self) -> Option<f64> {
        Some(match self.units {
            1 => 0.0254,
            2 => 0.3048,
            4 => 0.001,
            5 => 0.01,
            6 => 1.0,
            10 => 0.9144,
            14 => 0.1,
            _ => return None,
        })
    }
}

fn add(entities: &mut Vec<Entity>, record: Record) {
    match entities.last_mut() {
        Some(polyline) if record.kind == "VERTEX" => polyline.vertices.push(record),
        _ => entities.push(Entity { record, vertices: Vec::new() }),
    }
}
