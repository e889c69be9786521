import { type PlotOptions, plot } from '@observablehq/plot';
import { useEffect, useRef } from 'react';

/** A chart that is drawn again to fit its box. `label` says what it shows; a table beside it has the figures. */
export function Chart({ label, options }: { label: string; options(width: number): PlotOptions }) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = box.current as HTMLDivElement;
    let drawn = 0;
    const draw = () => {
      const width = element.clientWidth;
      if (width === drawn) return;
      drawn = width;
      const svg = plot({ width, ...options(width) });
      // The page's policy allows no style element; styles/charts.css has the same rules.
      svg.querySelector('style')?.remove();
      svg.setAttribute('aria-hidden', 'true');
      element.replaceChildren(svg);
    };
    draw();
    const observer = new ResizeObserver(() => requestAnimationFrame(draw));
    observer.observe(element);
    return () => observer.disconnect();
  }, [options]);
  return <div className="chart" ref={box} role="img" aria-label={label} />;
}
