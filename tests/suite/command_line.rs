use std::path::Path;
use std::process::{Command, Stdio};

use deckplan::format::{plan_text, read_plan};

use crate::support::*;

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for name in ["one-of-each.ron", "clean.csv", "faulty.csv", "revised.csv", "no-units.dxf"] {
            std::fs::copy(fixture(name), folder.0.path().join(name)).unwrap();
        }
        folder
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_deckplan"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Gives standard output, or for a failure standard error.
    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> String {
        let output = self.command(arguments).output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{arguments}: {out}{errors}");
        if status < 2 { out } else { errors }
    }

    fn file(&self, name: impl AsRef<Path>) -> Option<Vec<u8>> {
        std::fs::read(self.0.path().join(name)).ok()
    }
}

#[test]
fn check_prints_the_contract_s_json_and_still_writes_the_report() {
    let folder = Folder::new();
    let json: serde_json::Value =
        serde_json::from_str(&folder.run("check one-of-each.ron --json -o r.CSV", 1)).unwrap();
    let expected = serde_json::json!([
        {"rule": "clearance", "deck": "1", "units": [2, 3], "actual": 0.2, "required": 0.3, "waived": false},
        {"rule": "overlap", "units": [6, 7], "contained": false},
        {"rule": "obstacle", "units": [8], "with": "P1", "area": 0.36},
    ]);
    for (expected, found) in expected.as_array().unwrap().iter().zip(json["findings"].as_array().unwrap()) {
        expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&found[key], value));
    }
    assert_eq!(json["not_checked"][0], serde_json::json!({"rule": "axle_load", "reason": "lot car has no axle load"}));
    assert!(folder.file("r.CSV").is_some());
}

#[test]
fn from_an_empty_ship_to_paper() {
    let folder = Folder::new();
    folder.run(&format!("new pctc-9100 -o p.ron --ports {PORTS}"), 0);
    let empty = folder.file("p.ron");
    assert!(folder.run("import-cargo p.ron faulty.csv -o p.ron", 3).contains("faulty.csv: D19"));
    assert_eq!(folder.file("p.ron"), empty);
    assert!(folder.run("import-cargo p.ron faulty.csv -o p.ron --skip-bad-rows", 0).contains("3,736 units"));
    assert!(folder.run("fill p.ron -o part.ron --deck 12 --lot BK-4114", 1).contains("too tall for deck 12 by 0.03 m"));
    folder.run("fill p.ron -o p.ron --seed 7", 0);
    assert!(folder.run("check p.ron", 0).contains("No findings"));
    folder.run("export p.ron -o units.csv --port usssi", 0);
    assert_eq!(String::from_utf8(folder.file("units.csv").unwrap()).unwrap().lines().count(), 1);
    assert!(folder.run("import-cargo p.ron revised.csv -o p.ron --cancel-missing", 0).contains("cancelled  BK-4112"));
    assert!(folder.run("check p.ron", 1).contains("30 placed, 0 booked"));
}

#[test]
fn a_lot_with_no_count_gets_as_many_as_fit_only_if_it_is_named() {
    let folder = Folder::new();
    std::fs::write(folder.0.path().join("p.ron"), plan_text(&barge(&[]))).unwrap();
    assert_eq!(folder.run("fill p.ron -o p.ron", 0), "Placed 0 units.\n");
    assert_eq!(folder.run("fill p.ron -o a.ron --lot car", 0), "Placed 120 units.\n");
    assert_eq!(folder.run("fill p.ron -o b.ron --lot car --crosswise", 0), "Placed 124 units.\n");
}

#[test]
fn failures_have_their_status_and_leave_files_alone() {
    let folder = Folder::new();
    folder.run("import-deck no-units.dxf -o ship.ron --units mm", 0);
    let ship = folder.file("ship.ron");
    for (arguments, status, message) in [
        ("chekc", 2, "neither a command nor a file"),
        ("check one-of-each.ron -o r.doc", 2, ".html, .pdf"),
        ("export one-of-each.ron -o p.svg --port X", 2, "no port \"X\""),
        ("new ship.ron -o p.ron --ports A,A", 2, "duplicate id"),
        ("import-deck no-units.dxf -o s.ron", 2, "--units"),
        ("check nothing.ron", 3, "nothing.ron: cannot be read"),
        ("check clean.csv", 3, "clean.csv: line 1"),
        ("check ship.ron", 3, "a ship file, not a plan"),
        ("new pctc-1 -o p.ron", 3, "pctc-6500"),
        ("new ship.ron -o ship.ron", 4, "--force"),
        ("fill one-of-each.ron -o ship.ron", 4, "--force"),
        ("new ship.ron -o gone/p.ron", 4, "cannot be written"),
    ] {
        assert!(folder.run(arguments, status).contains(message), "{arguments}");
    }
    assert_eq!((folder.file("ship.ron"), folder.file("p.ron")), (ship, None));
    folder.run("new ship.ron -o ship.ron --force", 0);
    assert!(folder.run("--version", 0).contains(env!("CARGO_PKG_VERSION")));
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_it_points_to_the_subcommands() {
    assert!(Folder::new().run("", 2).contains("deckplan check"));
}

/// A limit on the size of files fails a write part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_the_old_file_whole() {
    let folder = Folder::new();
    let script = "trap '' XFSZ; ulimit -f 16; exec \"$0\" new pctc-6500 -o one-of-each.ron --force";
    let output = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_deckplan")])
        .current_dir(folder.0.path())
        .output()
        .unwrap();
    assert_eq!(
        (output.status.code(), folder.file("one-of-each.ron")),
        (Some(4), Some(fixture_bytes("one-of-each.ron")))
    );
    assert_eq!(std::fs::read_dir(folder.0.path()).unwrap().count(), 5);
}

/// Saves and recovery copies are written by the same function as this command's output.
#[test]
fn killed_at_200_moments_of_a_save_the_file_is_the_old_plan_or_the_new() {
    let (folder, rng) = (Folder::new(), &mut fastrand::Rng::with_seed(1));
    let (path, old) = (folder.0.path().join("p.ron"), barge(&[]));
    folder.run("new pctc-9100 -o new.ron", 0);
    let new = read_plan(&folder.0.path().join("new.ron")).unwrap();
    for _ in 0..200 {
        std::fs::write(&path, plan_text(&old)).unwrap();
        let state =
            || (std::fs::read_dir(folder.0.path()).unwrap().count(), path.metadata().map(|file| file.len()).ok());
        let before = state();
        let mut child = folder.command("new pctc-9100 -o p.ron --force").stderr(Stdio::null()).spawn().unwrap();
        // The write is a small part of the run, so the moments are counted from its first sign.
        while state() == before && child.try_wait().unwrap().is_none() {}
        (0..rng.u32(..40)).for_each(|_| _ = state());
        child.kill().unwrap();
        child.wait().unwrap();
        let found = read_plan(&path).unwrap();
        assert!(found == old || found == new);
    }
}

#[test]
fn route_prints_the_way_or_what_stops_it() {
    let folder = Folder::new();
    for (name, gap) in [("open.ron", 2.4), ("shut.ron", 1.0)] {
        std::fs::write(folder.0.path().join(name), plan_text(&crate::routes::behind_a_row(gap))).unwrap();
    }
    let json = |arguments: &str, status: i32| {
        serde_json::from_str::<serde_json::Value>(&folder.run(arguments, status)).unwrap()
    };
    let way = json("route open.ron --unit 1 --port B", 0);
    let poses = way["legs"][0]["poses"].as_array().unwrap();
    assert_eq!((&way["legs"][0]["deck"], &poses[0]), (&"1".into(), &serde_json::json!([50.0, 6.0, 0.0])));
    assert!(poses.last().unwrap()[0].as_f64().unwrap() < 0.0);
    let blocked = &json("route shut.ron --unit 1 --port B", 1)["blocked"];
    assert!(blocked["details"].as_str().unwrap().starts_with("shift"));
    assert_eq!(blocked["blockers"], json("check shut.ron --json", 1)["findings"][0]["blockers"]);
    assert!(folder.run("route open.ron --unit 99 --port B", 2).contains("99"));
}

#[test]
fn only_deckplan_s_own_files_are_replaced_without_force() {
    let folder = Folder::new();
    for (command, list) in [
        ("export one-of-each.ron", "clean.csv"),
        ("export one-of-each.ron", "no-units.dxf"),
        ("check one-of-each.ron", "revised.csv"),
    ] {
        let before = folder.file(list);
        assert!(folder.run(&format!("{command} -o {list}"), 4).contains("--force"));
        assert_eq!(folder.file(list), before);
    }
    for ending in ["pdf", "svg", "dxf", "xlsx", "csv"].repeat(2) {
        folder.run(&format!("export one-of-each.ron -o own.{ending}"), 0);
    }
    folder.run("export one-of-each.ron -o clean.csv --force", 0);
    assert_eq!(folder.file("clean.csv"), folder.file("own.csv"));
}

#[test]
fn a_voyage_is_revised_compared_and_worked() {
    let folder = Folder::new();
    std::fs::write(
        folder.0.path().join("list.csv"),
        "Booking,Qty,L (m),W (m),POL,POD\nA\u{1B}[2J,60,4.5,1.8,DEBRV,USBAL\nB,40,4.2,1.8,BEZEE,USBAL",
    )
    .unwrap();
    folder.run(&format!("new pctc-6500 -o p.ron --ports {PORTS}"), 0);
    folder.run("import-cargo p.ron list.csv -o p.ron", 0);
    assert!(!folder.run("check p.ron --json", 0).contains('\u{1B}'));
    folder.run("fill p.ron -o p.ron", 0);
    folder.run("compare p.ron p.ron", 0);
    folder.run("revise p.ron -o q.ron --loaded B=35 --sailed DEBRV --issue", 0);
    assert!(folder.run("fill q.ron -o q.ron --mend", 0).contains("took off 5"));
    let changes: serde_json::Value = serde_json::from_str(&folder.run("compare p.ron q.ron --json", 1)).unwrap();
    assert_eq!(
        (&changes["lots"][0]["lot"], &changes["lots"][0]["placed"]),
        (&"B".into(), &serde_json::json!([40, 35]))
    );
    folder.run("fill q.ron -o q.ron --replan", 0);
    folder.run("export q.ron --work USBAL -o work.csv", 0);
    assert_eq!(String::from_utf8(folder.file("work.csv").unwrap()).unwrap().matches(",discharge,").count(), 95);
}
