//! Finds cargo's records of a unit, which is one package compiled or run with one set of settings.
//!
//! | | Rust 1.95 | with `-Zbuild-dir-new-layout` |
//! |---|---|---|
//! | artifacts | `deps/` | `build/PACKAGE/HASH/out/` |
//! | fingerprint | `.fingerprint/PACKAGE-HASH/` | `build/PACKAGE/HASH/fingerprint/` |
//! | a script's `OUT_DIR` | `build/PACKAGE-HASH/out/` | `build/PACKAGE/HASH/out/` |
//! | what it printed | `build/PACKAGE-HASH/output` | `build/PACKAGE/HASH/run/stdout` |

use std::env::consts::{DLL_EXTENSION, DLL_PREFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::Value;

use super::modified;
use crate::error::AtPath;
use crate::{Error, Request};

/// How long a dependency may take to compile. A unit that began earlier was abandoned.
const PATIENCE: Duration = Duration::from_secs(30 * 60);

#[derive(Clone)]
pub struct Unit {
    pub fingerprint: PathBuf,
    artifacts: PathBuf,
    /// A build script's folder, which holds `out`.
    run: PathBuf,
    /// As in `num-traits-51462da19161134c`.
    name: String,
}

pub struct Fingerprint {
    pub features: Vec<String>,
    pub rustflags: Vec<String>,
    /// Each one's name in the crate's code, and the hash of its own fingerprint.
    pub dependencies: Vec<(String, u64)>,
}

/// What a build script told rustc.
#[derive(Default)]
pub struct Script {
    pub out_dir: PathBuf,
    pub cfgs: Vec<String>,
    pub variables: Vec<(String, String)>,
}

pub struct Layout {
    /// The profile's folder for the target's platform.
    pub folder: PathBuf,
    /// Those of the host's too, where macros are, if cargo was given `--target`.
    units: Vec<Unit>,
}

pub fn unknown(path: &Path, reason: &str) -> Error {
    Error::UnknownLayout { path: path.to_owned(), reason: reason.to_owned() }
}

fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>, Error> {
    let entries = folder.read_dir().at("read", folder)?.flatten();
    Ok(entries.map(|it| (it.file_name().to_string_lossy().into_owned(), it.path())).collect())
}

/// The profile's folder above a folder of artifacts, and whether it has the new layout.
fn profile_of(artifacts: &Path) -> Option<(&Path, bool)> {
    let above = |levels| artifacts.ancestors().nth(levels);
    match artifacts.file_name()?.to_str()? {
        "out" => {
            Some((above(4)?, true)).filter(|_| above(3).is_some_and(|it| it.ends_with("build")))
        }
        _ => Some((above(1)?, false)).filter(|(profile, _)| profile.join(".fingerprint").is_dir()),
    }
}

impl Layout {
    pub fn new(Request { command, directory, .. }: &Request) -> Result<Self, Error> {
        let own = directory.join(command.value("--out-dir").unwrap_or_default());
        let (folder, _) =
            profile_of(&own).ok_or_else(|| unknown(&own, "no fingerprints are near it"))?;
        let searched = command.values("-L").filter_map(|value| value.strip_prefix("dependency="));
        let searched = Vec::from_iter(searched.map(|path| directory.join(path)));
        let mut profiles =
            Vec::from_iter(searched.iter().chain([&own]).filter_map(|it| profile_of(it)));
        profiles.sort();
        profiles.dedup();
        let mut units = Vec::new();
        for (profile, is_new) in profiles {
            if !is_new {
                units.extend(entries(&profile.join(".fingerprint"))?.into_iter().map(
                    |(name, fingerprint)| {
                        let (artifacts, run) =
                            (profile.join("deps"), profile.join("build").join(&name));
                        Unit { fingerprint, artifacts, run, name }
                    },
                ));
                continue;
            }
            for (package, folder) in entries(&profile.join("build"))? {
                units.extend(entries(&folder)?.into_iter().map(|(hash, run)| {
                    let (fingerprint, artifacts) = (run.join("fingerprint"), run.join("out"));
                    Unit { fingerprint, artifacts, run, name: format!("{package}-{hash}") }
                }));
            }
        }
        let own_hash = command.codegen("extra-filename").filter(|hash| !hash.is_empty());
        units.retain(|unit| own_hash.is_none_or(|hash| !unit.name.ends_with(hash)));
        Ok(Self { folder: folder.to_owned(), units })
    }

    /// The unit that made an artifact, such as `libnum_traits-51462da19161134c.rmeta`.
    pub fn unit_of(&self, artifact: &Path) -> Result<Unit, Error> {
        let stem = artifact.file_stem().unwrap_or_default().to_string_lossy();
        let mut near = self.units.iter().filter(|unit| Some(&*unit.artifacts) == artifact.parent());
        let hashed = near.clone().find(|unit| stem.ends_with(&format!("-{}", unit.hash())));
        // A library that is also a `cdylib` or a `dylib` has no hash in its file's name.
        let plain = || {
            let name = stem.strip_prefix("lib").unwrap_or(&stem);
            let is_it = |unit: &&Unit| {
                unit.output("", "d").is_ok_and(|it| it.ends_with(format!("{name}.d")))
            };
            near.by_ref().filter(is_it).max_by_key(|unit| unit.started())
        };
        hashed.or_else(plain).cloned().ok_or_else(|| unknown(artifact, "it has no fingerprint"))
    }

    pub fn fingerprint(&self, unit: &Unit) -> Result<Fingerprint, Error> {
        let record = when_finished(unit, vec![unit], || unit.record("lib-"))?;
        let path = record.with_extension("json");
        let parse = || {
            // Cargo writes the hash, and then these details.
            let is_stale = modified(&path).ok()? < modified(&record).ok()?;
            let text = fs::read(&path).ok().filter(|_| !is_stale || !is_recent(&record))?;
            serde_json::from_slice::<Value>(&text).ok()
        };
        let mut details = parse();
        while details.is_none() && is_recent(&record) {
            std::thread::sleep(Duration::from_millis(5));
            details = parse();
        }
        let dependency = |each: &Value| Some((each[1].as_str()?.to_owned(), each[3].as_u64()?));
        let fingerprint = details.or_else(parse).and_then(|details| {
            Some(Fingerprint {
                features: serde_json::from_str(details["features"].as_str()?).ok()?,
                rustflags: serde_json::from_value(details["rustflags"].clone()).ok()?,
                dependencies: details["deps"]
                    .as_array()?
                    .iter()
                    .map(dependency)
                    .collect::<Option<_>>()?,
            })
        });
        fingerprint
            .ok_or_else(|| unknown(&path, "it does not list features, flags and dependencies"))
    }

    /// The library with this fingerprint, which `user` calls `alias`.
    pub fn dependency(&self, user: &Unit, alias: &str, hash: u64) -> Result<Unit, Error> {
        let (likely, others): (Vec<_>, Vec<_>) =
            self.units.iter().partition(|unit| unit.package().replace('-', "_") == alias);
        let find = || likely.iter().chain(&others).find(|unit| unit.has_hash("lib-", hash));
        // A dependency that is renamed could be any unit.
        let candidates = if likely.is_empty() { others.clone() } else { likely.clone() };
        Ok((*when_finished(user, candidates, find)?).clone())
    }

    /// The run of `user`'s build script with this fingerprint. `out_dir` is what `user` read of it.
    pub fn script(&self, user: &Unit, hash: u64, out_dir: Option<&str>) -> Result<Script, Error> {
        let runs = self
            .units
            .iter()
            .filter(|it| it.package() == user.package() && it.has_hash("run-", hash));
        let runs =
            runs.filter(|run| out_dir.is_none_or(|path| run.run.join("out") == Path::new(path)));
        // The runs for the host and for the target may have one fingerprint.
        let mut scripts = runs.map(Unit::script).collect::<Result<Vec<_>, _>>()?;
        scripts.dedup_by(|a, b| {
            a.cfgs == b.cfgs
                && a.variables.iter().map(|it| &it.0).eq(b.variables.iter().map(|it| &it.0))
        });
        match scripts.pop() {
            Some(script) if scripts.is_empty() => Ok(script),
            Some(_) => Err(unknown(
                &user.fingerprint,
                "two runs of its build script differ, and either could be the one",
            )),
            None => {
                Err(unknown(&user.fingerprint, "the run of its build script has no fingerprint"))
            }
        }
    }
}

/// Cargo starts on a library once its dependencies have their metadata, but it writes their
/// fingerprints only when they have their machine code too. This waits while a candidate has none.
fn when_finished<T>(
    user: &Unit,
    mut candidates: Vec<&Unit>,
    find: impl Fn() -> Option<T>,
) -> Result<T, Error> {
    loop {
        if let Some(found) = find() {
            return Ok(found);
        }
        candidates.retain(|unit| unit.is_being_built());
        if candidates.is_empty() {
            return find().ok_or_else(|| unknown(&user.fingerprint, "a fingerprint is missing"));
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn is_recent(path: &Path) -> bool {
    modified(path).is_ok_and(|time| time.elapsed().is_ok_and(|age| age < Duration::from_secs(2)))
}

impl Unit {
    pub fn package(&self) -> &str {
        self.name.rsplit_once('-').map_or("", |(package, _)| package)
    }

    pub fn hash(&self) -> &str {
        self.name.rsplit('-').next().unwrap_or_default()
    }

    fn files(&self) -> impl Iterator<Item = (String, PathBuf)> {
        entries(&self.fingerprint).unwrap_or_default().into_iter()
    }

    /// The file that holds the fingerprint's hash, if it starts with `kind`. It is empty meanwhile.
    fn record(&self, kind: &str) -> Option<PathBuf> {
        let (_, path) =
            self.files().find(|(name, _)| name.starts_with(kind) && !name.ends_with(".json"))?;
        path.metadata().is_ok_and(|metadata| metadata.len() > 0).then_some(path)
    }

    fn has_hash(&self, kind: &str, hash: u64) -> bool {
        let text = self.record(kind).and_then(|path| fs::read_to_string(path).ok());
        text.is_some_and(|text| text == format!("{:016x}", hash.swap_bytes()))
    }

    fn started(&self) -> Option<SystemTime> {
        modified(&self.fingerprint.join("invoked.timestamp")).ok()
    }

    /// Whether rustc has started on it, and has neither finished nor failed.
    fn is_being_built(&self) -> bool {
        let has_ended = |(name, path): (String, PathBuf)| {
            let has_error =
                || fs::read_to_string(&path).is_ok_and(|it| it.contains(r#""level":"error""#));
            match name.strip_suffix(".json") {
                Some(record) => {
                    self.fingerprint.join(record).metadata().is_ok_and(|it| it.len() > 0)
                }
                None => name.starts_with("output-") && has_error(),
            }
        };
        let is_lately = |time: SystemTime| time.elapsed().map_or(true, |age| age < PATIENCE);
        self.started().is_some_and(is_lately) && !self.files().any(has_ended)
    }

    /// A finished library's crate name.
    pub fn crate_name(&self) -> Result<String, Error> {
        let name = self.files().find_map(|(name, _)| {
            Some(name.strip_prefix("lib-")?.strip_suffix(".json")?.replace('-', "_"))
        });
        name.ok_or_else(|| unknown(&self.fingerprint, "it is no library's"))
    }

    /// The artifact `PREFIX CRATE-HASH.EXTENSION`, which may lack the hash.
    pub fn output(&self, prefix: &str, extension: &str) -> Result<PathBuf, Error> {
        let name = self.crate_name()?;
        let [hashed, plain] = [format!("-{}", self.hash()), String::new()]
            .map(|hash| self.artifacts.join(format!("{prefix}{name}{hash}.{extension}")));
        Ok(if hashed.exists() { hashed } else { plain })
    }

    /// Its shared library, if it is a procedural macro. A `dylib` that is also an `rlib` is none.
    pub fn procedural_macro(&self) -> Result<Option<PathBuf>, Error> {
        let Ok(library) = self.output(DLL_PREFIX, DLL_EXTENSION) else { return Ok(None) };
        let is_hashed = library.to_string_lossy().contains(self.hash());
        Ok((is_hashed && library.exists() && !self.output("lib", "rlib")?.exists())
            .then_some(library))
    }

    fn script(&self) -> Result<Script, Error> {
        let is_new = self.fingerprint.starts_with(&self.run);
        let path = self.run.join(if is_new { "run/stdout" } else { "output" });
        let printed = fs::read(&path).at("read", &path)?;
        let mut script = Script { out_dir: self.run.join("out"), ..Script::default() };
        for line in String::from_utf8_lossy(&printed).lines().map(str::trim) {
            let instruction = line.strip_prefix("cargo:").map(|rest| rest.trim_start_matches(':'));
            match instruction.and_then(|rest| rest.split_once('=')) {
                Some(("rustc-cfg", cfg)) => script.cfgs.push(cfg.to_owned()),
                Some(("rustc-env", pair)) => {
                    script
                        .variables
                        .extend(pair.split_once('=').map(|(a, b)| (a.to_owned(), b.to_owned())));
                }
                _ => {}
            }
        }
        Ok(script)
    }
}
