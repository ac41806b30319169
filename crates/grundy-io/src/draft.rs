//! Replacing a file in one step, so that neither a kill nor a power cut leaves half of it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use tempfile::{Builder, NamedTempFile};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;
/// The milliseconds between tries to replace a file that is open, as a virus scanner's soon is not.
const WAITS: [u64; 6] = [0, 10, 40, 150, 400, 1400];

/// A file's next contents, written beside it. Dropping it leaves the old file and no other.
#[derive(Debug)]
pub struct Draft {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Draft {
    /// A draft with a name of its own.
    pub fn new(path: &Path) -> io::Result<Self> {
        Self::named(Builder::new().prefix(".grundy-"), destination(path))
    }

    /// The draft `.FILE.saving`, for a file that only one run writes. Runs that are killed then
    /// leave one draft at most.
    pub fn only(path: &Path) -> io::Result<Self> {
        let (destination, mut name) = (destination(path), OsString::from("."));
        name.extend([destination.file_name().unwrap_or_default(), ".saving".as_ref()]);
        drop(fs::remove_file(destination.with_file_name(&name)));
        Self::named(Builder::new().prefix(&name).rand_bytes(0), destination)
    }

    fn named(name: &Builder, destination: PathBuf) -> io::Result<Self> {
        // Made as any new file is, so that it has the usual permissions.
        let file = name.make_in(folder(&destination), |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&destination) {
            // Most users may keep the group, and only root the owner.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                drop(fchown(&file, None, Some(old.gid())));
                drop(fchown(&file, Some(old.uid()), None));
            }
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Draft { file, destination })
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Puts it in the file's place, on the disk, and returns it still open.
    pub fn commit(self) -> io::Result<File> {
        self.commit_over(&mut None)
    }

    /// As [`Self::commit`], for a file that the caller holds open as `old`. That keeps its lock to
    /// the end, unless the system will not replace an open file: then it is closed first.
    pub fn commit_over(self, old: &mut Option<File>) -> io::Result<File> {
        sync(self.file())?;
        let (file, mut path) = self.file.into_parts();
        let mut waits = WAITS.into_iter().map(Duration::from_millis);
        while let Err(cause) = fs::rename(&path, &self.destination) {
            let wait = waits.next().filter(|_| may_be_open(&cause)).ok_or(cause)?;
            *old = None;
            sleep(wait);
        }
        path.disable_cleanup(true);
        sync_folder(&self.destination).map(|()| file)
    }
}

fn may_be_open(cause: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(cause.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// Puts the contents of a file on the disk.
pub fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_all();
    // macOS also asks for a flush of the drive, which a network share refuses.
    #[cfg(target_os = "macos")]
    if let Err(cause) = &synced
        && rustix::io::Errno::from_io_error(cause) == Some(rustix::io::Errno::NOTSUP)
    {
        return Ok(rustix::fs::fsync(file)?);
    }
    synced
}

/// The file that writing to `path` makes or replaces: where its links lead, in its one spelling.
pub fn destination(path: &Path) -> PathBuf {
    let target = |link: &PathBuf| Some(folder(link).join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), target);
    let end = chain.take(MOST_LINKS + 1).last().unwrap_or_default();
    let spelled = || Some(dunce::canonicalize(folder(&end)).ok()?.join(end.file_name()?));
    spelled().unwrap_or(end)
}

/// Puts the name of the file at `path` on the disk.
pub fn sync_folder(path: &Path) -> io::Result<()> {
    use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder(path)).and_then(|folder| sync(&folder)) {
        // Some file systems cannot sync a folder, and some folders cannot be read, as on Windows.
        Err(cause) if matches!(cause.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        result => result,
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(".".as_ref())
}
