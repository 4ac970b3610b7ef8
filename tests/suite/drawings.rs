use std::f64::consts::PI;

use deckplan::geometry::Region;
use deckplan::import::drawing::{Drawing, DrawingError, Outlines};
use deckplan::model::{Deck, Ship};
use deckplan::progress::Progress;

use crate::support::*;

fn outlines(bytes: &[u8], unit: Option<f64>, layers: &[&str]) -> Result<Outlines, DrawingError> {
    let layers: Vec<_> = layers.iter().map(ToString::to_string).collect();
    Drawing::read(bytes)?.trace(unit, &Progress::default())?.outlines(&layers, &Progress::default())
}

fn ship(bytes: &[u8], unit: Option<f64>, layers: &[&str]) -> Result<Ship, DrawingError> {
    outlines(bytes, unit, layers)?.ship("Drawn")
}

/// From group codes and values with spaces between them.
fn dxf(blocks: &str, entities: &str) -> Vec<u8> {
    let words = format!("0 SECTION 2 BLOCKS {blocks} 0 ENDSEC 0 SECTION 2 ENTITIES {entities} 0 ENDSEC 0 EOF");
    words.split_whitespace().flat_map(|word| [word, "\n"]).collect::<String>().into_bytes()
}

fn lines(points: &[(f64, f64)]) -> String {
    points
        .windows(2)
        .map(|ends| format!("0 LINE 10 {} 20 {} 11 {} 21 {} ", ends[0].0, ends[0].1, ends[1].0, ends[1].1))
        .collect()
}

fn areas(blocks: &str, entities: &str) -> Vec<f64> {
    ship(&dxf(blocks, entities), Some(1.0), &[]).unwrap().decks.iter().map(|deck| deck.outline.area()).collect()
}

#[test]
fn one_deck_drawn_five_ways_is_the_same_deck() {
    for (name, unit, layers) in [
        ("polyline-mm.dxf", None, &[][..]),
        ("loose-lines-far-away.dxf", None, &[]),
        ("binary-inches.dxf", None, &[]),
        ("framed-gbk.dxf", None, &["甲板", "支柱"]),
        ("no-units.dxf", Some(0.001), &[]),
    ] {
        let ship = ship(&fixture_bytes(name), unit, layers).unwrap();
        assert_eq!(
            ship.decks.iter().map(|deck| deck.size_text()).collect::<Vec<_>>(),
            ["4,230.1 m², 162.40 × 28.00 m, 19 obstacles of 56.52 m²"],
            "{name}"
        );
        assert!(ship.decks[DeckIndex(0)].outline.bounds().centre().abs().cmplt((100.0, 1.0).into()).all(), "{name}");
    }
    assert_eq!(ship(&fixture_bytes("no-units.dxf"), None, &[]), Err(DrawingError::NoUnits));
    assert!(
        matches!(ship(&fixture_bytes("framed-gbk.dxf"), None, &[]), Err(DrawingError::Nested(layers)) if layers.len() == 3)
    );
}

#[test]
fn curves_have_their_true_areas() {
    let quarter = format!(
        "0 SPLINE 71 2 {} 41 1 41 {} 41 1 10 10 20 0 30 0 10 10 20 10 30 0 10 0 20 10 30 0",
        "40 0 40 0 40 0 40 1 40 1 40 1",
        0.5_f64.sqrt()
    );
    let on_circle = (0..16)
        .map(|step| f64::from(step) * PI / 8.0)
        .map(|angle| format!("11 {} 21 {} 31 0 ", 10.0 * angle.cos(), 10.0 * angle.sin()));
    for (entities, area) in [
        (format!("0 ELLIPSE 10 0 20 0 11 6 21 8 40 0.5 41 0 42 {}", 2.0 * PI), 50.0 * PI),
        (format!("{quarter} {}", lines(&[(0.0, 10.0), (0.0, 0.0), (10.0, 0.0)])), 25.0 * PI),
        (format!("0 SPLINE 70 1 71 3 {}", on_circle.collect::<String>()), 100.0 * PI),
        ("0 LWPOLYLINE 70 1 10 0 20 0 42 1 10 20 20 0".into(), 50.0 * PI),
    ] {
        let found = areas("", &entities);
        assert!(found.len() == 1 && (found[0] - area).abs() < 0.1, "{entities}: {found:?}");
    }
}

#[test]
fn blocks_nest_mirror_and_repeat() {
    let blocks = format!(
        "0 BLOCK 2 A {} 0 ENDBLK 0 BLOCK 2 B 0 INSERT 2 a 41 -2 70 3 44 10 0 ENDBLK",
        lines(&[(0.0, 0.0), (2.0, 0.0), (0.0, 1.0), (0.0, 0.0)])
    );
    assert_eq!(areas(&blocks, "0 INSERT 2 B 42 3 50 90"), [6.0; 3]);
    let endless = dxf("0 BLOCK 2 A 0 INSERT 2 B 0 ENDBLK 0 BLOCK 2 B 0 INSERT 2 A 0 ENDBLK", "0 INSERT 2 A");
    assert_eq!(ship(&endless, Some(1.0), &[]), Err(DrawingError::BlockInItself("A".into())));
    assert!(matches!(
        ship(&dxf(&blocks, "0 INSERT 2 A 70 30000 71 30000"), Some(1.0), &[]),
        Err(DrawingError::TooLarge(_))
    ));
}

#[test]
fn loose_lines_close_past_doubles_and_branches_and_a_gap_is_measured() {
    let outline = [(0.0, 0.0), (5.0, 0.0), (10.0, 0.0), (10.0, 4.0), (5.0, 4.0), (0.0, 4.0), (0.0, 0.003)];
    let clutter = lines(&[(5.0, 0.0), (5.0, 4.0), (5.0, 9.0)]) + &lines(&outline[..3]);
    assert_eq!(areas("", &(lines(&outline) + &clutter)), [40.0]);

    let drawing =
        dxf("", &(lines(&outline[..6]) + &lines(&[(0.0, 4.0), (0.0, 0.25)]) + "0 POINT 8 0 0 TEXT 40 2,5x 1 Deck"));
    let open = outlines(&drawing, Some(1.0), &[]).unwrap();
    assert!(open.ship("") == Err(DrawingError::NoOutline) && open.remarks()[0].contains("0.25 m from the next"));
    let tracing = Drawing::read(&drawing).unwrap().trace(Some(1.0), &Progress::default()).unwrap();
    assert_eq!(tracing.passed_over_text().unwrap(), "Passed over: 1 POINT, 1 TEXT.");
}

#[test]
fn spaces_that_pad_the_lines_change_nothing() {
    let clean = fixture_bytes("polyline-mm.dxf");
    let padded: String = String::from_utf8_lossy(&clean).lines().map(|line| format!("{line:<12}\r\n")).collect();
    assert_eq!(ship(padded.as_bytes(), None, &[]).unwrap(), ship(&clean, None, &[]).unwrap());
}

const HULL: &str = "0 LWPOLYLINE 70 1 10 0 20 -10 10 100 20 -10 10 100 20 10 10 0 20 10 ";

/// The area of each deck, and of its obstacles.
fn sizes(drawing: &[u8]) -> Vec<(f64, f64)> {
    let decks = ship(drawing, Some(1.0), &[]).unwrap().decks;
    let taken = |deck: &Deck| Region::union(deck.obstacles.iter().map(|own| own.outline.region())).area();
    decks.iter().map(|deck| (deck.outline.area().round(), (taken(deck) * 100.0).round() / 100.0)).collect()
}

#[test]
fn what_the_draughtsman_sees_is_what_is_read() {
    let casing = lines(&[(20.0, 10.0), (20.0, 4.0), (40.0, 4.0), (40.0, 10.0)]);
    let crossed = [
        [(-0.3, -10.0), (100.2, -10.0)],
        [(100.0, -10.4), (100.0, 10.1)],
        [(100.3, 10.0), (-0.2, 10.0)],
        [(0.0, 10.2), (0.0, -10.2)],
    ];
    let crossed: String = crossed.iter().map(|line| lines(line)).collect();
    for (entities, size) in [
        (format!("{HULL} {casing}"), (2000.0, 120.0)),
        (format!("{crossed} {casing}"), (2000.0, 120.0)),
        (
            format!("{HULL} 0 LWPOLYLINE 70 1 10 0.3 20 -9.7 10 99.7 20 -9.7 10 99.7 20 9.7 10 0.3 20 9.7"),
            (1928.0, 0.0),
        ),
        (format!("{HULL} 0 LWPOLYLINE 70 1 10 20 20 9.5 10 21 20 9.5 10 21 20 11.5 10 20 20 11.5"), (2000.0, 2.0)),
        (format!("{HULL} 0 LWPOLYLINE 70 1 43 0.4 10 19.8 20 0 42 1 10 20.2 20 0 42 1"), (2000.0, 0.5)),
        (format!("{HULL} 0 SOLID 10 5 20 0 11 6 21 0 12 5 22 1 13 6 23 1"), (2000.0, 1.0)),
        (
            format!("{HULL} 0 HATCH 10 0 20 0 91 1 92 1 93 1 72 2 10 9 20 0 40 1 50 0 51 360 73 1 97 0 75 0"),
            (2000.0, (PI * 100.0).round() / 100.0),
        ),
        (format!("{HULL} 0 CIRCLE 60 1 10 9 20 0 40 1"), (2000.0, 0.0)),
    ] {
        assert_eq!(sizes(&dxf("", &entities)), [size], "{entities}");
    }
}

#[test]
fn frozen_layers_and_clipped_blocks_are_left_out_and_named() {
    let identity = "40 1 40 0 40 0 40 0 40 0 40 1 40 0 40 0 40 0 40 0 40 1 40 0 ";
    let before = format!(
        "0 BLOCK 2 A 0 SOLID 10 5 20 0 11 7 21 0 12 5 22 1 13 7 23 1 0 CIRCLE 10 50 20 0 40 1 0 ENDBLK 0 BLOCK 2 X 70 4 1 pillars.dwg 0 ENDBLK \
0 ENDSEC 0 SECTION 2 TABLES 0 LAYER 2 OLD 70 1 0 ENDSEC 0 SECTION 2 OBJECTS 0 DICTIONARY 5 D1 330 A1 \
0 DICTIONARY 5 D2 330 D1 0 SPATIAL_FILTER 330 D2 10 0 20 -5 10 6 20 5 71 1 {identity} {identity}"
    );
    let drawing = dxf(&before, &format!("{HULL} 0 CIRCLE 8 OLD 10 50 20 0 40 90 0 INSERT 5 A1 2 A 0 INSERT 2 X"));
    assert_eq!(sizes(&drawing), [(2000.0, 1.0)]);
    let named =
        Drawing::read(&drawing).unwrap().trace(Some(1.0), &Progress::default()).unwrap().passed_over_text().unwrap();
    assert!(["pillars.dwg", "1 clipped away", "layer OLD"].iter().all(|text| named.contains(text)), "{named}");
}

#[test]
fn what_cannot_be_a_deck_is_asked_about() {
    let open =
        lines(&[(0.0, -10.0), (100.0, -10.0), (100.0, 10.0), (0.0, 10.0), (0.0, -9.95)]) + "0 CIRCLE 10 9 20 0 40 0.3";
    assert!(
        matches!(ship(&dxf("", &open), Some(1.0), &[]), Err(DrawingError::OpenHull { gap, .. }) if (gap - 0.05).abs() < 1e-9)
    );
    let says_millimetres = dxf("0 ENDSEC 0 SECTION 2 HEADER 9 $INSUNITS 70 4", HULL);
    assert!(matches!(ship(&says_millimetres, None, &[]), Err(DrawingError::OddSize(_))));
}
