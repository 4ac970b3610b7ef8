//! The fonts that sheets are measured and printed in.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use resvg::usvg::fontdb::{Database, Family, ID, Query, Weight};
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

/// The first three have the same widths. The last is built in, so there always is one.
pub(super) const FAMILIES: [&str; 4] = ["Arial", "Liberation Sans", "Helvetica", "Ubuntu"];
/// Letters from here on are measured as a full square, which is what Chinese, Japanese and Korean ones are.
const MEASURED: u32 = 0x2300;

static USES_SYSTEM_FONTS: AtomicBool = AtomicBool::new(true);

/// Makes sheets come out alike on every machine. Fonts are loaded once, so this must come before the first sheet.
pub fn use_only_the_built_in_font() {
    USES_SYSTEM_FONTS.store(false, Ordering::Relaxed);
}

pub(super) static DATABASE: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_font_data(epaint_default_fonts::UBUNTU_LIGHT.to_vec());
    if USES_SYSTEM_FONTS.load(Ordering::Relaxed) {
        fonts.load_system_fonts();
    }
    Arc::new(fonts)
});

fn with_face<T>(id: ID, read: impl FnOnce(FontRef) -> T) -> Option<T> {
    DATABASE.with_face_data(id, |data, index| FontRef::from_index(data, index).ok().map(read))?
}

/// In ems, for plain and for bold text.
static ADVANCES: LazyLock<[Vec<f64>; 2]> = LazyLock::new(|| {
    [Weight::NORMAL, Weight::BOLD].map(|weight| {
        let measure = |face: FontRef| {
            let (letters, metrics) = (face.charmap(), face.glyph_metrics(Size::unscaled(), LocationRef::default()));
            let em = f64::from(face.metrics(Size::unscaled(), LocationRef::default()).units_per_em);
            let advance = |code: u32| metrics.advance_width(letters.map(code)?);
            (0..MEASURED).map(|code| advance(code).map_or(1.0, |units| f64::from(units) / em)).collect()
        };
        let face = DATABASE.query(&Query { families: &FAMILIES.map(Family::Name), weight, ..Query::default() });
        face.and_then(|id| with_face(id, measure)).unwrap_or_default()
    })
});

pub(super) fn advance(letter: char, bold: bool) -> f64 {
    ADVANCES[usize::from(bold)].get(letter as usize).copied().unwrap_or(1.0)
}

/// Names the letters that no font on this system has.
pub(super) fn missing_letters<'a>(texts: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut missing: BTreeSet<char> = texts.flat_map(str::chars).filter(|letter| !letter.is_ascii()).collect();
    for font in DATABASE.faces() {
        if missing.is_empty() {
            return None;
        }
        with_face(font.id, |face| missing.retain(|&letter| face.charmap().map(letter).is_none()));
    }
    let shown: String = missing.iter().take(20).collect();
    (!missing.is_empty()).then(|| {
        format!("No font on this system has the letters {shown}, so they print as boxes. Install one and export again.")
    })
}
