declare module "virtual:packed-core" {
  const url: string;
  export default url;
}
