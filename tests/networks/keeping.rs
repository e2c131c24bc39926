//! The list, `add`, `use` and `remove`.

use std::fs::{self, File};

use crate::common::tiny_network::{self, KINDS};
use crate::{User, success, tiny};

#[test]
fn the_list_has_the_built_in_and_the_known_networks_and_makes_no_folder() {
    let user = User::new();
    let list = user.ok("networks");
    assert_eq!(user.in_use(), "built-in");
    for row in [
        "b10c384     38 MB  about 13,700  to download",
        "b10c512     94 MB  about 14,170  to download",
        "b11c768    212 MB  about 14,540  to download",
    ] {
        assert!(list.contains(row), "{list}");
    }
    assert!(list.ends_with("kosumi networks get\n"), "{list}");
    assert!(!user.path("data").exists());
}

#[test]
fn networks_are_added_chosen_and_removed() {
    let user = User::with_tiny_installed();
    user.write("Other (1).TXT", tiny_network::file(&KINDS[0]));
    success(user.command("networks add").arg("Other (1).TXT").output().unwrap());
    assert_eq!(user.stored(), ["in-use.json", "mine.bin", "other-1.txt"]);
    assert_eq!(user.in_use(), "other-1");
    for name in ["built-in", "other-1", "mine"] {
        user.ok(&format!("networks use {name}"));
        assert_eq!(user.in_use(), name);
    }
    user.write("data/networks/b10c384.part", "half");
    assert_eq!(user.ok("networks remove b10c384"), "b10c384 is removed.\n");
    assert_eq!(user.ok("networks remove other-1"), "other-1 is removed.\n");
    assert_eq!(user.in_use(), "mine");
    assert!(user.ok("networks remove mine").contains("built-in networks are in use"));
    assert!(user.stored().is_empty() && user.path("mine.bin").exists());
}

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    let user = User::with_tiny_installed();
    user.write("cut.bin", &tiny()[..5000]);
    user.write("other/mine.bin", tiny_network::file(&KINDS[1]));
    for (arguments, cause) in [
        ("networks add cut.bin", "cut off"),
        ("networks add missing.bin", "cannot use missing.bin"),
        ("networks add other", "it is a folder"),
        ("networks add other/mine.bin", "another file is installed as mine"),
        ("networks add mine.bin --name built-in", "the name of another network"),
        ("networks add mine.bin --name ../outside", "a name has"),
        ("networks use b10c512", "kosumi networks get b10c512"),
        ("networks use nobody", "no network called nobody"),
        ("networks remove nobody", "not installed"),
        ("networks remove ../../mine", "a name has"),
        ("networks remove built-in", "part of the program"),
        ("--network b10c512", "kosumi networks get b10c512"),
    ] {
        user.refusal(arguments, cause);
    }
    assert_eq!(user.stored(), ["in-use.json", "mine.bin"]);
    assert!(fs::read(user.path("data/networks/mine.bin")).unwrap() == tiny());
    assert_eq!(user.in_use(), "mine");
}

#[test]
fn other_programs_networks_are_listed_and_used_only_when_asked() {
    let user = User::new();
    let places = [
        (".katrain/first.bin.gz", "KaTrain"),
        (".local/lib/python3.12/site-packages/katrain/models/second.bin.gz", "KaTrain"),
        ("python/lib/python3.11/site-packages/katrain/models/third.bin.gz", "KaTrain"),
        ("Applications/LizzieYzy Next.app/Contents/app/weights/fourth.bin.gz", "LizzieYzy"),
        ("share/katago/fifth.txt.gz", "Homebrew"),
    ];
    places.iter().for_each(|(path, _)| user.write(path, tiny()));
    user.write(&format!("python/bin/katrain{}", std::env::consts::EXE_SUFFIX), "");
    user.write(".katrain/b18c384nbt-humanv0.bin.gz", "");
    let list = user.ok("networks");
    for (path, program) in places {
        let file = path.rsplit('/').next().unwrap();
        let rows: Vec<_> = list.lines().filter(|line| line.ends_with(file)).collect();
        assert!(rows.len() == 1 && rows[0].contains(program), "{file}: {list}");
    }
    assert!(!list.contains("humanv0") && list.ends_with("kosumi networks use first\n"), "{list}");
    assert_eq!(user.in_use(), "built-in");

    user.refusal("networks remove fourth", "not installed");
    user.ok("networks use fourth");
    assert_eq!(user.in_use(), "fourth");
    user.ok("networks remove fourth");
    assert!(user.path(places[3].0).exists());
}

#[test]
fn a_found_file_as_long_as_a_known_network_is_listed_as_that() {
    let user = User::new();
    user.write(".katrain/default.bin.gz", "");
    File::create(user.path(".katrain/default.bin.gz")).unwrap().set_len(38_245_488).unwrap();
    assert!(user.ok("networks").ends_with("kosumi networks use b10c384\n"));
    user.refusal("networks use b10c384", "not a kosumi network");
}

#[cfg(unix)]
#[test]
fn without_a_home_of_its_own_it_keeps_them_in_the_data_folder() {
    let user = User::new();
    user.write("mine.bin", tiny());
    let mut command = user.command("networks add mine.bin");
    success(command.env_remove("KOSUMI_HOME").env_remove("XDG_DATA_HOME").output().unwrap());
    assert!(user.path(".local/share/kosumi/networks/mine.bin").exists());
}
