import { requestDigest } from '../../calls/call.ts';
import { type Case, caseId, seedOf } from '../../cases/case.ts';
import type { Source } from '../../core/source.ts';
import type { ModelRef } from '../../models/model-ref.ts';
import type { Hints } from '../../tasks/common/hints.ts';
import { digest } from '../../text/digest.ts';
import { wordsOf } from '../../text/term.ts';
import { ownSchema, type VariantFiles } from './files.ts';
import { type LiveContext, type LiveVariant, loadLiveVariant, type RenderedPart } from './live.ts';
import { readReplies } from './read-reply.ts';
import { toolsOf } from './settings.ts';

/** A source that is written down as settings: a prompt and model, the user's own system, or a recording. */
export interface Variant extends Source {
  files: VariantFiles;
  calls: NonNullable<Source['calls']>;
  withHints(hints: Hints | undefined): Variant;
}

export function isVariant(source: Source): source is Variant {
  return 'files' in source;
}

/** `cases` are all of the set's, which recorded decisions are matched to. */
export async function makeVariant(
  files: VariantFiles,
  context: LiveContext & { cases: Case[] },
): Promise<Variant> {
  if (!files.settings.decisions) return liveVariant(files, await loadLiveVariant(files, context));
  const source = await (await import('../recording.ts')).recordingSource(files, context.cases);
  const variant: Variant = { ...source, files, calls: () => [], withHints: () => variant };
  return variant;
}

function liveVariant(files: VariantFiles, live: LiveVariant): Variant {
  const { name, settings } = files;
  const { temperature, topP, topK, maxTokens, seed, options, chunkSize, shuffle, stream } = settings;
  const { modelRef, hints } = live;

  // Rendering is most of the work on a large set, so each request is made once for all rounds.
  const rendered = new Map<string, KeyedPart[]>();
  const partsOf = (testCase: Case, repeat: number): KeyedPart[] => {
    const order = 1000 * (shuffle ? repeat : 0) + seedOf(testCase);
    const key = `${testCase.serial} ${order}`;
    const hint = hints?.lineFor(testCase.query) ?? null;
    const parts = rendered.get(key) ?? withKeys(modelRef, testCase, live.render(testCase, hint, order));
    rendered.set(key, parts);
    return parts;
  };

  const fingerprintOf = (identity: string, texts: (string | undefined)[]) =>
    digest([
      identity,
      [...texts, ownSchema(files), !settings.schema],
      files.dependsOn.map((file) => file.digest),
      [toolsOf(settings), temperature, topP, topK, maxTokens, seed, options, chunkSize, shuffle],
      ...(settings.classes ?? []),
      ...(files.examples ? [files.examples.text] : []),
    ]);
  const texts = [files.prompt?.text, files.system?.text, files.parser?.text];

  return {
    name,
    files,
    modelRef,
    hints,
    description: modelRef.name,
    fingerprint: fingerprintOf(modelRef.identity, texts),
    deterministic: settings.deterministic,
    parserFile: files.parser?.file,
    // A module is the same code under any name, path or version.
    looseFingerprint: fingerprintOf(
      live.code ?? modelRef.identity,
      texts.map((text) => text && wordsOf(text).join(' ')),
    ),
    pinned: settings.pinned ?? modelRef.builtin,
    changesUnseen: live.changesUnseen,
    signature: (testCase) => [files.parser?.text, shuffle, partsOf(testCase, 0).map(({ key }) => key)].join(),
    calls: (testCase, repeat, series = '') =>
      partsOf(testCase, repeat).map(({ request: body, key: request }) => ({
        modelRef,
        variant: name,
        body,
        request,
        series,
        repeat,
        stream,
      })),
    decide: (testCase, repeat, replies) => readReplies(replies, partsOf(testCase, repeat), live.parser),
    withHints: (other) => liveVariant(files, { ...live, hints: other }),
  };
}

/** A part with the digest that its replies are stored under. */
type KeyedPart = RenderedPart & { key: string };

function withKeys(modelRef: ModelRef, testCase: Case, parts: RenderedPart[]): KeyedPart[] {
  return parts.map((part, chunk) => {
    // Built-in models always get a seed, so that examples give the same numbers everywhere.
    const seed = part.request.seed ?? (modelRef.builtin ? 0 : undefined);
    const request = seed === undefined ? part.request : { ...part.request, seed: seed + seedOf(testCase) };
    const name = [caseId(testCase), chunk, part.mark].filter(Boolean).join('\n');
    return { ...part, request, key: requestDigest(modelRef, name, request) };
  });
}
