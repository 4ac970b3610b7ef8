use std::path::Path;

use deckplan::check::{Inspection, check};
use deckplan::format::recovery::{Keeper, abandoned};
use deckplan::format::{self, Document, samples};
use deckplan::model::{Power, UnitId};

use crate::support::*;

fn every_field() -> String {
    String::from_utf8(fixture_bytes("version-1-plan.ron")).unwrap()
}

#[test]
fn version_1_files_open_whole_and_save_to_the_same_bytes() {
    let plan = parse_plan(&every_field());
    let saved = format::plan_text(&plan);
    assert_eq!(parse_plan(&saved), plan);
    assert_eq!(format::plan_text(&parse_plan(&saved)), saved);
    // The writer would drop a field that the reader had dropped.
    for field in every_field().split([' ', '(']).filter(|word| word.ends_with(':')) {
        assert!(saved.contains(field), "{field} is lost");
    }
    let digger = plan.unit(UnitId(7)).unwrap().unit.pose;
    assert_eq!((digger.at.x, digger.heading, plan.next_id), (20.123456, -7.5, 40));
    assert_eq!(
        (plan.lots[LotIndex(0)].power, plan.clearances.structure.left, plan.ship.station(41.6)),
        (Some(Power::Electric), 0.6, "hold 1, frame 50".into())
    );
    // Both waivers hold. The unit that stands in a pillar cannot be driven at either of its ports.
    assert_eq!(check(&plan).headline(), "2 findings, 2 waived, 5 rules not checked");
    assert!(check(&plan).open().all(|finding| finding.rule == Rule::Blocked));

    let ship = format::read(&fixture("version-1-ship.ron")).unwrap();
    assert_eq!(ship, Document::Ship((*plan.ship).clone()));
    assert_eq!(format::parse(&format::ship_text(&plan.ship)).unwrap(), ship);
}

#[test]
fn version_2_files_open_whole_and_save_to_the_same_bytes() {
    let text = String::from_utf8(fixture_bytes("version-2-plan.ron")).unwrap();
    let plan = parse_plan(&text);
    let saved = format::plan_text(&plan);
    assert_eq!((parse_plan(&saved), format::plan_text(&parse_plan(&saved))), (plan.clone(), saved.clone()));
    for field in text.split([' ', '(']).filter(|word| word.ends_with(':')) {
        assert!(saved.contains(field), "{field} is lost");
    }
    let (car, digger) = (&plan.lots[LotIndex(0)], &plan.lots[LotIndex(1)]);
    assert_eq!((plan.is_record(car), car.loaded, digger.vcg, digger.radius()), (true, Some(2), Some(1.4), 0.0));
    assert_eq!(digger.facts_text(), "Alpha · Used · IMDG 9, UN 3166 · Keep dry");
    assert_eq!(plan.directions[2].wish(), "Used cargo of Alpha of IMDG class 9 keeps 6 m from electric cargo");
    assert_eq!(format::read(&fixture("version-2-ship.ron")).unwrap(), Document::Ship((*plan.ship).clone()));
}

#[test]
fn another_ron_reader_needs_no_options() {
    #[derive(serde::Deserialize)]
    struct Plan {
        name: Option<String>,
    }
    let read: Plan = ron::from_str(&format::plan_text(&parse_plan(&every_field()))).unwrap();
    assert_eq!(read.name.unwrap(), "Every field");
}

#[test]
fn any_text_survives_a_save() {
    let mut plan = barge(&[(10.0, 0.0, 0.0)]);
    let text = "\"a\"\n\\ // ),\t東京 \u{0}";
    (plan.name, lot_mut(&mut plan, 0).id, deck_mut(&mut plan).id) = (Some(text.into()), text.into(), text.into());
    assert_eq!(parse_plan(&format::plan_text(&plan)), plan);
}

#[test]
fn byte_order_marks_utf_16_and_crlf_read_the_same() {
    let (text, plan) =
        (format!("\u{FEFF}{}", every_field().replace('\n', "\r\n")), Document::Plan(parse_plan(&every_field())));
    let in_order = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for bytes in [text.clone().into_bytes(), in_order(u16::to_le_bytes), in_order(u16::to_be_bytes)] {
        assert_eq!(format::decode(Path::new("p.ron"), &bytes).unwrap(), plan);
    }
    let error = format::decode(Path::new("p.ron"), b"Plan(\nname: \"K\xf6ln\")").unwrap_err().to_string();
    assert!(error.starts_with("p.ron: line 2") && error.contains("UTF-8"), "{error}");
}

#[test]
fn a_faulty_file_is_refused_with_its_place_and_cause() {
    for (from, to, message) in [
        ("revision:", "edition:", "line 5"),
        ("version: 1,", "version: 3, novelty: 1,", "version 3 is newer"),
        ("(id: 9, lot", "(id: 7, lot", "unit 7: duplicate id"),
        ("id: \"gas\"", "id: \"car\"", "lot car: duplicate id"),
        ("lot: \"digger\"", "lot: \"dozer\"", "unit 7, lot: there is no lot \"dozer\""),
        ("deck: \"2\", x", "deck: \"9\", x", "unit 9, deck: there is no deck \"9\""),
        ("Deck(id: \"2\"", "Deck(id: \"3\"", "ramp 1-2: there is no deck \"3\""),
        ("setting: \"stowed\"", "setting: \"low\"", "deck 2, panel Aft, position: there is no position \"low\""),
        (
            "(20.6, 5), (20.6, 5.6)",
            "(20.6, 5.6), (20.6, 5)",
            "deck 1, obstacle P1, outline: the ring crosses itself at (20.300, 5.300)",
        ),
        ("(46, -9), (46, -6), (40, -6)", "(46, -9)", "deck 1, holes, number 1: the ring has no area"),
        ("x: 20.123456", "x: NaN", "unit 7, x: NaN is not a finite number"),
        ("x: 20.123456", "x: 1e300", "unit 7, x: 1e300 is out of range; it must be from -10000 to 10000 m"),
        ("(70, 0)", "(inf, 0)", "deck 1, outline: the ring has the point (inf, 0)"),
        ("length: 9,", "length: 501,", "lot digger, length: 501 is out of range; it must be from 0.01 to 500 m"),
        ("length: 9,", "length: 8,", "lot digger, footprint: it reaches outside"),
        ("overhead: 0.12", "overhead: -0.1", "clearances, overhead: -0.1 is out of range"),
        ("clear_height: 4.75", "clear_height: 4750", "deck 1, clear_height: 4750 is out of range"),
        (
            "load: \"DEBRV\"",
            "load: \"USBAL\"",
            "lot car, discharge: the discharge port USBAL is not after the load port USBAL",
        ),
        ("floor: 3.2,", "", "deck 1, floor: every deck needs a floor"),
    ] {
        assert!(every_field().contains(from), "{from}");
        let error = format::parse(&every_field().replacen(from, to, 1)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn each_limit_is_refused_by_name() {
    let many = |count: usize, item: &dyn Fn(usize) -> String| (0..count).map(item).collect::<String>();
    let plan = |decks: &str, rest: &str| format!("Plan(version: 1, ship: (name: \"\", decks: [{decks}]), {rest})");
    let deck = |id: usize| format!("(id: \"{id}\", outline: [(0, 0), (9, 0), (9, 9)]),");
    for (text, limit) in [
        (plan(&many(501, &deck), ""), "500 decks"),
        (
            plan(&deck(0), &format!("lots: [{}]", many(50_001, &|id| format!("(id: \"{id}\", length: 1, width: 1),")))),
            "50,000 lots",
        ),
        (
            plan(
                &deck(0),
                &format!("stow: [{}]", many(250_001, &|id| format!("(id:{id},lot:\"\",deck:\"\",x:0,y:0),"))),
            ),
            "250,000 units",
        ),
        (
            plan(&format!("(id: \"1\", outline: [{}])", many(100_001, &|x| format!("(0.{x}, {}),", x % 2))), ""),
            "100,000 points",
        ),
    ] {
        let error = format::parse(&text).unwrap_err().to_string();
        assert!(error.contains(limit), "{error}");
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(format::MAX_FILE_BYTES + 1).unwrap();
    assert!(format::read(file.path()).unwrap_err().to_string().contains("128 MB"));
}

#[test]
fn a_full_ship_of_every_pattern_opens_as_it_was_saved() {
    for pattern in [generate::Pattern::Rows, generate::Pattern::Diagonal, generate::Pattern::Mixed] {
        let plan = generate::full_ship(&mut fastrand::Rng::with_seed(1), pattern, 11_000);
        assert!(plan.unit_count() == 11_000 && parse_plan(&format::plan_text(&plan)) == plan);
    }
}

#[test]
fn the_manual_s_plan_opens() {
    let plan = parse_plan(include_str!("../../docs/files.md").split("```").nth(1).unwrap().trim_start_matches("ron"));
    assert!(check(&plan).is_clear() && plan.waivers.len() == 1);
}

#[test]
fn the_samples_have_their_areas_and_the_example_has_findings() {
    for (stem, decks, area) in [("pctc-6500", 12, 54_600.0), ("pctc-9100", 14, 76_400.0), ("roro-4100", 4, 12_280.0)] {
        let inspection = Inspection::new(deckplan::model::Plan::new(samples::ship(stem).unwrap()));
        let own: f64 = inspection.decks().map(|deck| deck.site().open().region().area()).sum();
        assert!(inspection.decks().count() == decks && (own - area).abs() < 10.0, "{stem}: {own}");
    }
    assert_eq!(samples::CATALOGUE.len(), 26);
    assert!((3..10).contains(&check(&samples::example_plan()).findings.len()));
}

#[cfg(unix)]
#[test]
fn a_save_follows_a_link_keeps_permissions_and_respects_read_only() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("plan.ron"), folder.path().join("link.ron"));
    let set_mode = |mode| std::fs::set_permissions(&file, std::fs::Permissions::from_mode(mode)).unwrap();
    symlink("plan.ron", &link).unwrap();
    format::write_atomic(&link, b"first").unwrap();
    set_mode(0o640);
    format::write_atomic(&link, b"second").unwrap();
    assert!(link.is_symlink() && file.metadata().unwrap().permissions().mode() & 0o777 == 0o640);
    set_mode(0o444);
    assert!(format::write_atomic(&link, b"third").unwrap_err().to_string().contains("read-only"));
    assert_eq!(std::fs::read(&file).unwrap(), b"second");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_live_window_s_work_is_not_offered_and_a_dead_one_s_only_to_one() {
    let (folder, plan) = (tempfile::tempdir().unwrap(), barge(&[(10.0, 0.0, 0.0)]));
    let keeper = Keeper::new(folder.path().into(), |error| panic!("{error}"));
    keeper.keep(plan.clone(), None);
    let is_written = || {
        std::fs::read_dir(folder.path())
            .unwrap()
            .flatten()
            .any(|file| file.path().extension().is_some_and(|own| own == "ron"))
    };
    driver::eventually(is_written);
    assert!(abandoned(folder.path()).is_empty());
    drop(keeper);

    // Another test may have forked with the lock open, and holds it until its program starts.
    let mut offered = Vec::new();
    driver::eventually(|| {
        offered = abandoned(folder.path());
        !offered.is_empty()
    });
    assert_eq!(offered[0].plan.as_ref().unwrap(), &plan);
    assert!(abandoned(folder.path()).is_empty());
}

#[test]
fn what_is_saved_or_copied_says_that_it_is_version_2() {
    assert!(format::plan_text(&parse_plan(&every_field())).contains("version: 2,"));
    let mut editor = deckplan::editor::Editor::new(barge(&[(10.0, 0.0, 0.0)]));
    editor.select([UnitId(1)]);
    let cargo = editor.copy().unwrap();
    let copied = format::cargo_text(&cargo);
    assert_eq!(format::parse_cargo(&copied.replace("version: 2,", "")).unwrap(), cargo);
    let error = format::parse_cargo(&copied.replace("version: 2", "version: 3")).unwrap_err();
    assert!(error.to_string().contains("version 3 is newer"), "{error}");
}
