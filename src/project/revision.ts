import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { InputError } from '../errors.ts';
import { makePrivateFolder } from '../files/private-folder.ts';
import { readText } from '../files/read-text.ts';
import { writing } from '../files/write.ts';
import { LIMITS } from '../limits.ts';
import type { VariantFiles } from '../sources/variant/files.ts';
import { listOf, recordingsOf, schemaFile, type VariantSettings } from '../sources/variant/settings.ts';
import { digest } from '../text/digest.ts';
import type { TextFile } from '../text/liquid.ts';
import { parseSettings } from './parse-settings.ts';
import { type Project, SETTINGS_FILE } from './project.ts';
import { variantFiles } from './variants.ts';

const copies: string[] = [];

/** A variant as `name@revision`: its settings, templates, parser and policies come from git. */
export function variantFilesAt(project: Project, spelled: string): VariantFiles {
  const at = spelled.indexOf('@');
  const [name, revision] = [spelled.slice(0, at), spelled.slice(at + 1)];
  const copy = temporaryFolder(project);
  const git = (...args: string[]) => {
    const env = { ...process.env, GIT_INDEX_FILE: join(copy, 'index') };
    const { stdout, stderr, status, error } = spawnSync('git', args, {
      cwd: project.dir,
      env,
      encoding: 'utf8',
    });
    if (error) throw new InputError(`"${spelled}" needs git, which cannot be run: ${error.message}`);
    return { ok: status === 0, text: (status === 0 ? stdout : stderr).trim() };
  };
  const prefix = git('rev-parse', '--show-prefix');
  if (!prefix.ok) throw new InputError(`"${spelled}" names a git revision, but git says: ${prefix.text}`);

  // A CI checkout often has the main branch only under its remote's name.
  const commit = [revision, `origin/${revision}`]
    .map((ref) => git('rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`))
    .find(({ ok }) => ok);
  if (!commit)
    throw new InputError(`git knows no revision "${revision}". In a shallow clone, fetch it first.`);
  git('read-tree', commit.text);

  const tree = join(copy, 'tree');
  const dir = join(tree, prefix.text);
  const checkOut = ['checkout-index', `--prefix=${tree}/`, '--force'];
  git(...checkOut, '--', SETTINGS_FILE);
  const file = `${revision}:${SETTINGS_FILE}`;
  if (!existsSync(join(dir, SETTINGS_FILE))) throw new InputError('no such file in that revision.', { file });
  const settings = parseSettings(
    readText(join(dir, SETTINGS_FILE), { maxBytes: LIMITS.settingsBytes }),
    file,
  );
  const variant = Object.hasOwn(settings.variants, name) ? settings.variants[name] : undefined;
  if (!variant) throw new InputError(`there is no variant "${name}" in that revision.`, { file });

  const paths = namedFiles(variant);
  if (variant.parser || variant.module || variant.command || variant.dependsOn) {
    // Code may import anything in the repository.
    const top = git('rev-parse', '--show-toplevel').text;
    git('-C', top, ...checkOut, '--all');
    linkOwnPackages(top, project.dir, tree);
  } else {
    git(...checkOut, '--', ...paths);
  }
  const absent = paths.find((path) => !existsSync(resolve(dir, path)));
  if (absent) throw new InputError('no such file in that revision.', { file: `${revision}:${absent}` });

  const files = variantFiles({ dir, settings }, name);
  const shown = (text: TextFile | undefined, path?: string) =>
    text && { ...text, file: `${revision}:${path}` };
  return {
    ...files,
    name: spelled,
    fromRevision: true,
    unreachable: isReplaced(files, project)
      ? `"${spelled}" has today's url, where today's system answers, and not all of its own replies are stored. ` +
        'Serve the old system at another address, as a variant of its own.'
      : undefined,
    prompt: shown(files.prompt, variant.prompt),
    system: shown(files.system, variant.system),
    policies: shown(files.policies, variant.policies),
  };
}

/** Whether an address that served the revision's system may now serve another. */
function isReplaced(past: VariantFiles, project: Project): boolean {
  const { url, version, dependsOn } = past.settings;
  if (url === undefined || project.settings.variants[past.name]?.url !== url) return false;
  const state = (files: VariantFiles) =>
    digest([files.settings.version, files.dependsOn.map((file) => file.digest)]);
  return (version ?? dependsOn) === undefined || state(past) !== state(variantFiles(project, past.name));
}

function namedFiles(variant: VariantSettings) {
  const { prompt, system, parser, policies, examples, module } = variant;
  return [
    prompt,
    system,
    schemaFile(variant),
    parser,
    policies,
    examples,
    module,
    recordingsOf(variant).map(({ path }) => path),
  ]
    .flatMap(listOf)
    .filter((path) => !isAbsolute(path));
}

/** Inside the project, so that the revision's code finds the installed packages. */
function temporaryFolder({ storePath }: Project): string {
  const folder = dirname(storePath);
  if (copies.length === 0) {
    process.once('exit', () => {
      for (const copy of copies) rmSync(copy, { recursive: true, force: true });
    });
  }
  const copy = writing(folder, () => {
    makePrivateFolder(folder);
    return mkdtempSync(join(folder, 'revision-'));
  });
  copies.push(copy);
  return copy;
}

/** A workspace links the repository's own packages into node_modules. The revision's code must get the revision's. */
function linkOwnPackages(top: string, from: string, tree: string): void {
  const inside = (path: string) => !relative(top, path).startsWith('..');
  for (let dir = realpathSync(from); inside(dir) && dir !== dirname(dir); dir = dirname(dir)) {
    const entries = (folder: string) =>
      existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
    const packages = entries(join(dir, 'node_modules')).flatMap((path) =>
      basename(path).startsWith('@') ? entries(path) : path,
    );
    for (const path of packages.filter((each) => existsSync(each) && inside(realpathSync(each)))) {
      const [link, target] = [path, realpathSync(path)].map((each) => join(tree, relative(top, each))) as [
        string,
        string,
      ];
      if (!existsSync(target) || existsSync(link)) continue;
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(target, link, 'junction');
    }
  }
}
