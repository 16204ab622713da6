/** The media type of a file that is shown as a picture. SVG is left out, since it can hold a script. */
export function pictureType(name: string): string | null {
  const ending = /\.(png|jpe?g|gif|webp)$/i.exec(name)?.[1]?.toLowerCase();
  return ending ? `image/${ending.replace('jpg', 'jpeg')}` : null;
}
